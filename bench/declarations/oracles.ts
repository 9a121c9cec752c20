import { packageFile } from "../../src/core/package-files.js";
import { type Command, runProgram } from "../accuracy/programs.js";

export interface Declaration {
  path: string;
  name: string;
  line: number;
  /** Set for what the tool lists although it declares nothing that a code map holds. */
  isNoise?: boolean;
}

export interface Oracle {
  tool: string;
  files: RegExp;
  declarations(root: string, paths: readonly string[]): Declaration[];
}

interface Tag extends Declaration {
  _type: string;
  kind: string;
  scopeKind?: string;
  /** Its line, between `/^` and `$/`. */
  pattern: string;
}

/** What a function declares inside itself is in no code map. */
const LOCAL_SCOPE = /^(?:function|method|subroutine|macro|val|var)$/;

/**
 * An oracle that runs ctags. `kinds` are the tag kinds that declare something. `noise` is matched against `kind name
 * /^line`.
 */
function ctags(language: string, files: RegExp, kinds: string, noise?: RegExp): Oracle {
  const wanted = new Set(kinds.split(" "));
  const options = [
    "--output-format=json",
    "--fields=+nKZ",
    `--language-force=${language}`,
    "--sort=no",
    "--pattern-length-limit=0",
  ];
  return {
    tool: "Universal Ctags",
    files,
    declarations: (root, paths) =>
      runProgram(["ctags", "--options=NONE", ...options, "-f", "-", "-L", "-"], root, paths.join("\n"))
        .split("\n")
        .flatMap((line) => (line === "" ? [] : (JSON.parse(line) as Tag)))
        .filter(
          ({ _type, kind, scopeKind = "" }) =>
            _type === "tag" && wanted.has(kind) && !LOCAL_SCOPE.test(scopeKind),
        )
        .map((tag) => ({ ...tag, isNoise: noise?.test(`${tag.kind} ${tag.name} ${tag.pattern}`) })),
  };
}

/** The script takes paths as arguments, and prints a path, a line and a name for each declaration, with tabs between. */
function parser(tool: string, files: RegExp, command: (script: string) => Command, script: string): Oracle {
  const start = command(packageFile(`bench/declarations/oracles/${script}`));
  return {
    tool,
    files,
    declarations: (root, paths) =>
      runProgram([...start, ...paths], root)
        .split("\n")
        .map((row) => row.split("\t"))
        .flatMap(([path = "", line, name]) => (name === undefined ? [] : { path, line: Number(line), name })),
  };
}

export const ORACLES: Readonly<Record<string, Oracle>> = {
  dart: parser("Dart's analyzer", /\.dart$/, (script) => ["node", script], "dart.cjs"),
  // The keys inside a local value.
  hcl: ctags(
    "Terraform",
    /\.tf$/,
    "resource data variable provider module output local",
    /^local \S+ \/\^(?: {3}|.*=.*\{.*=)/,
  ),
  // Apple's macros, and the calls of others.
  objc: ctags(
    "ObjectiveC",
    /\.[mh]$/,
    "interface implementation protocol method class function property field typedef struct enum macro var",
    /^\w+ (?:NS|API)_|^function (\w+) \/\^\1\(/,
  ),
  zig: parser("Zig's parser", /\.zig$/, (script) => ["zig", "run", "-lc", script, "--"], "declarations.zig"),
  // Keywords, and Template Haskell's `return []`.
  haskell: ctags("Haskell", /\.hs$/, "type constructor function", /^function (?:pattern|class|return) /),
  powershell: ctags("PowerShell", /\.psm?1$/, "function filter class enum enumlabel"),
  gdscript: ctags("GDScript", /\.gd$/, "class method variable const enum enumerator signal"),
  // What is defined inside a block, and functions without a name.
  r: ctags(
    "R",
    /\.[rR]$/,
    "function globalVar class method field generic",
    /^(?:globalVar|function) \S+ \/\^\s|^\w+ anonFunc/,
  ),
  groovy: parser(
    "Groovy's parser",
    /\.(?:groovy|gradle)$/,
    (script) => ["groovy", script],
    "declarations.groovy",
  ),
  solidity: parser("solc", /\.sol$/, (script) => ["node", script], "solidity.cjs"),
  // The file itself, `let ()`, polymorphic variants, `let … in`, constraints and packed modules.
  ocaml: ctags(
    "OCaml",
    /\.mli?$/,
    "class method module var val type function Constructor RecordField Exception",
    /^module (\w+) (?!.*\bmodule (?:type |rec )?\1\b)|^\w+ \(\) |^Constructor (\w+) .*`\2|^(?:var|function) .* in\$\/$|\bwith type |\(module /,
  ),
  julia: ctags("Julia", /\.jl$/, "constant function field macro module struct type"),
  perl: ctags("Perl", /\.(?:pm|pl|t|psgi)$/, "package subroutine constant"),
};
