import { readdirSync, readFileSync } from "node:fs";
import { join, posix, resolve, sep } from "node:path";

/** A folder of `src/` may import only from itself and from those before it. */
const LAYERS = [
  "core",
  "text",
  "tokens",
  "secrets",
  "diff",
  "config",
  "workspace",
  "builders",
  "outline",
  "graph",
  "remote",
  "models",
  "snapshot",
  "store",
  "indexer",
  "retrieve",
  "rank",
  "pack",
  "queries",
  "briefs",
  "team",
  "issues",
  "setup",
  "service",
  "daemon",
  "mcp",
  "http",
  "cli",
];

/** These layers read through a `Corpus`, never from the disk or the database. */
const CORPUS_READERS = ["graph", "snapshot", "retrieve", "rank", "pack", "queries", "briefs"];
const STORAGE = /^(workspace|remote|store|indexer|node:(fs|child_process|net|http)\b.*)$/;
const SPECIFIER = /(?:\bfrom|\bimport)\s*\(?\s*"([^"]+)"/g;

type Imports = ReadonlyMap<string, readonly string[]>;

function problemWith(layer: string, target: string, isLocal: boolean): string | undefined {
  if (isLocal && !LAYERS.slice(0, LAYERS.indexOf(layer) + 1).includes(target)) return "lies below it";
  if (CORPUS_READERS.includes(layer) && STORAGE.test(target)) return "bypasses the Corpus";
  return undefined;
}

/** Lists each file's imports, as package names or as paths under `source` that start with `./`. */
function readImports(source: string): Map<string, string[]> {
  const files = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => `./${file.replaceAll(sep, "/")}`);
  const importsOf = (file: string): string[] =>
    Array.from(readFileSync(join(source, file), "utf8").matchAll(SPECIFIER), ([, specifier = ""]) =>
      specifier.startsWith(".")
        ? `./${posix.join(file, "..", specifier).replace(/\.js$/, ".ts")}`
        : specifier,
    );
  return new Map(files.sort().map((file) => [file, importsOf(file)]));
}

function* layerProblems(imports: Imports): Generator<string> {
  for (const [file, targets] of imports) {
    const [, layer = "", ...rest] = file.split("/");
    if (rest.length === 0) continue;
    if (!LAYERS.includes(layer)) yield `${file}: add ${layer}/ to the list of layers.`;
    for (const target of targets) {
      const isLocal = target.startsWith(".");
      const problem = problemWith(layer, isLocal ? (target.split("/")[1] ?? "") : target, isLocal);
      if (problem) yield `${file}: imports ${target}, which ${problem}.`;
    }
  }
}

/** Reports one circle for each import that leads back into the path of a depth-first walk. Imports of types count too. */
function circles(imports: Imports): string[] {
  const [found, visited]: [string[], Set<string>] = [[], new Set()];
  const visit = (file: string, path: readonly string[]): void => {
    if (path.includes(file)) {
      const circle = [...path.slice(path.indexOf(file)), file].map((each) => each.slice(2));
      found.push(`A circle of imports: ${circle.join(" -> ")}.`);
    }
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of new Set(imports.get(file))) visit(target, [...path, file]);
  };
  for (const file of imports.keys()) visit(file, []);
  return found;
}

const imports = readImports(resolve(process.argv[2] ?? "src"));
const problems = [...layerProblems(imports), ...circles(imports)];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
