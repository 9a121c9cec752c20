import { baseName, extensionOf, stemOf } from "../core/paths.js";
import { type Descriptor, isData } from "./grammar.js";
import { WITHOUT_SYMBOLS } from "./languages/template/grammar.js";
import { GRAMMARS } from "./registry.js";

/** Languages without a grammar, by extension or whole file name. Each is a valid Markdown info string. */
const UNPARSED: Record<string, string> = {
  batch: ".bat .cmd",
  clojure: ".clj .cljs .cljc .edn",
  cmake: ".cmake cmakelists.txt",
  csv: ".csv .tsv",
  diff: ".diff .patch",
  dockerfile: ".dockerfile dockerfile containerfile",
  erlang: ".erl .hrl",
  ini: ".ini .cfg .properties .editorconfig",
  json: ".jsonl",
  latex: ".tex",
  makefile: ".mk makefile gnumakefile",
  nix: ".nix",
  scss: ".sass",
  xml: ".xml .xsd .svg .csproj .plist",
};

const UNPARSED_BY_KEY = new Map(
  Object.entries(UNPARSED).flatMap(([language, keys]) => keys.split(" ").map((key) => [key, language])),
);
const GRAMMAR_BY_EXTENSION = new Map(
  GRAMMARS.flatMap((grammar) => grammar.extensions.map((extension) => [extension, grammar])),
);
/** Each language's main dialect. For TypeScript this is TSX, which also reads tags. */
const GRAMMAR_BY_LANGUAGE = new Map([
  ...GRAMMARS.map((grammar) => [grammar.language, grammar] as const),
  ...GRAMMARS.filter(({ name, language }) => name === (language === "typescript" ? "tsx" : language)).map(
    (grammar) => [grammar.language, grammar] as const,
  ),
]);

/** The names from `languageOf` that have a grammar. */
export const PARSED_LANGUAGES: readonly string[] = [
  ...new Set(GRAMMARS.filter((each) => !isData(each)).map(({ language }) => language)),
].sort();

/** The language of any file, or "text". */
export function languageOf(path: string): string {
  return (
    descriptorOf(path)?.language ??
    UNPARSED_BY_KEY.get(baseName(path).toLowerCase()) ??
    UNPARSED_BY_KEY.get(extensionOf(path)) ??
    // Variants such as `Dockerfile.dev` and `Makefile.am`.
    UNPARSED_BY_KEY.get(stemOf(path).toLowerCase()) ??
    "text"
  );
}

/** Other names of languages, as GitHub's Linguist or people spell them. An extension is a name too. */
const ALIASES = new Map(
  Object.entries({
    "c++": "cpp",
    "c#": "csharp",
    cuda: "cpp",
    golang: "go",
    "objective-c": "m",
    plpgsql: "sql",
    plsql: "sql",
    "protocol-buffer": "protobuf",
    restructuredtext: "rst",
    starlark: "python",
    terraform: "hcl",
    tsql: "sql",
  }),
);

/** Resolves a user's name or extension to a language, if it is known. */
export function languageCalled(written: string): string | undefined {
  const name = ALIASES.get(written.toLowerCase()) ?? written.toLowerCase();
  if (name === "text" || Object.hasOwn(UNPARSED, name) || GRAMMAR_BY_LANGUAGE.has(name)) return name;
  const language = languageOf(`file.${name}`);
  return language === "text" ? undefined : language;
}

/** Returns how a file is read. `language` overrides the language that the file's name implies. */
export function descriptorOf(path: string, language?: string): Descriptor | undefined {
  // `.blade.php` is the only extension with two parts.
  const extension = path.endsWith(".blade.php") ? ".blade.php" : extensionOf(path);
  const named = GRAMMAR_BY_EXTENSION.get(extension || baseName(path).toLowerCase());
  return language === undefined || language === named?.language ? named : GRAMMAR_BY_LANGUAGE.get(language);
}

/** The grammar of a file that can be linked. */
export function grammarOf(path: string, language?: string): string | undefined {
  const descriptor = descriptorOf(path, language);
  return descriptor && !isData(descriptor) ? descriptor.name : undefined;
}

/** Whether a file of its kind can have a code map. */
export function canHaveSymbols(path: string, language?: string): boolean {
  const descriptor = descriptorOf(path, language);
  return descriptor !== undefined && !isData(descriptor) && !WITHOUT_SYMBOLS.includes(descriptor);
}
