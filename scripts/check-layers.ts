import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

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
  "service",
  "relay",
  "daemon",
  "http",
  "cli",
];

/** These read through a `Corpus`, never from the disk or the database. */
const CORPUS_READERS = ["graph", "snapshot", "retrieve", "rank", "pack", "queries", "briefs"];
const STORAGE = /^(workspace|remote|store|indexer|node:(fs|child_process|net|http)\b.*)$/;
const SPECIFIER = /(?:\bfrom|\bimport)\s*\(?\s*"([^"]+)"/g;

function problemWith(layer: string, target: string, isLocal: boolean): string | undefined {
  if (isLocal && !LAYERS.slice(0, LAYERS.indexOf(layer) + 1).includes(target)) return "lies below it";
  if (CORPUS_READERS.includes(layer) && STORAGE.test(target)) return "bypasses the Corpus";
  if (target === "better-sqlite3" && layer !== "store") return "belongs to store/";
  return undefined;
}

function problemsUnder(source: string): string[] {
  const problems: string[] = [];
  for (const file of readdirSync(source, { recursive: true, encoding: "utf8" })) {
    const [layer = "", ...rest] = file.split(sep);
    if (!file.endsWith(".ts") || rest.length === 0) continue;
    if (!LAYERS.includes(layer)) problems.push(`${file}: add ${layer}/ to the list of layers.`);
    for (const [, specifier = ""] of readFileSync(join(source, file), "utf8").matchAll(SPECIFIER)) {
      const isLocal = specifier.startsWith(".");
      const path = relative(source, resolve(source, dirname(file), specifier));
      const target = isLocal ? (path.split(sep)[0] ?? "") : specifier;
      const problem = problemWith(layer, target, isLocal);
      if (problem) problems.push(`${file}: imports ${specifier}, which ${problem}.`);
    }
  }
  return problems;
}

const problems = problemsUnder(resolve(process.argv[2] ?? "src"));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
