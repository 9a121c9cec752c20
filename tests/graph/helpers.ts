import { qualifiedName } from "../../src/core/outline.js";
import { Run } from "../../src/core/run.js";
import { sha256 } from "../../src/core/sha256.js";
import { LinkGraph } from "../../src/graph/link-graph.js";
import { LinkSet } from "../../src/graph/link-set.js";
import { updateLinks } from "../../src/graph/update.js";
import { grammarOf, languageOf } from "../../src/outline/languages.js";
import { outlineText } from "../../src/outline/outliner.js";
import { documentKey } from "../../src/snapshot/documents.js";
import { FileTable } from "../../src/snapshot/file-table.js";
import { projectOf } from "../../src/snapshot/graph-paths.js";

const outlines = new Map();

/** Links a small repository that is held in memory, on top of `earlier` links if there are any. */
export async function link(texts: Record<string, string>, earlier = new LinkSet()) {
  const files = Object.keys(texts)
    .sort()
    .map((path) => ({
      repo: "",
      path,
      hash: sha256(texts[path]),
      size: texts[path].length,
      language: languageOf(path),
    }));
  const outlineOf = async (path) => {
    const key = `${grammarOf(path)} ${sha256(texts[path])}`;
    if (!outlines.has(key)) outlines.set(key, await outlineText(texts[path], grammarOf(path), 100_000));
    return outlines.get(key);
  };
  const [run, table, read] = [new Run(), new FileTable(files), []];
  const project = projectOf(table, {
    isOutlined: ({ path }) => grammarOf(path) !== undefined,
    text: async ({ path }) => texts[path],
    outlines: (wanted) => Promise.all(wanted.map(({ path }) => read.push(path) && outlineOf(path))),
    warn: (message) => run.warn(message),
  });
  const keys = Int32Array.from(files.flatMap(({ path, hash }) => documentKey(hash, grammarOf(path))));
  const links = await updateLinks(
    project,
    earlier,
    earlier.changesTo({ paths: table.paths.paths, keys }),
    run,
  );
  const rowsOf = ({ segments }) => segments.flatMap(({ rows = [] }) => rows);
  const known = new Set(rowsOf(earlier));
  const relinked = rowsOf(links).flatMap((row) => (known.has(row) ? [] : row.header.path));
  const graph = new LinkGraph(table, links, true, run);
  return {
    graph,
    links,
    /** The files whose outlines were read. */
    read: read.sort(),
    warnings: run.warnings,
    relinked: relinked.sort(),
    /** For each import its files, `outside` or `broken`. A guess ends in `?`. */
    imports: async (path) =>
      graph
        .importsOf(path)
        .map(({ paths, confidence, isBroken }) =>
          paths.length > 0
            ? paths.join(" ") + (confidence === "guessed" ? "?" : "")
            : isBroken
              ? "broken"
              : "outside",
        ),
    /** Each mention of a symbol outside the imports, as `kind path#Name`. */
    mentions: async (path) => {
      const found = (await graph.mentionsIn(path)).filter(({ kind }) => kind !== "import");
      return Promise.all(
        found.map(async ({ kind, target, confidence }) => {
          const symbol = (await outlineOf(target.path)).symbols[target.symbol];
          return `${kind} ${target.path}#${qualifiedName(symbol)}${confidence === "guessed" ? "?" : ""}`;
        }),
      );
    },
  };
}

/** All that a graph says of its files. */
export async function answersOf(graph, paths: string[]) {
  const usages = graph.usagesOf(paths);
  const answers = paths.map(async (path, at) => ({
    path,
    imports: graph.importsOf(path),
    mentions: await graph.mentionsIn(path),
    mentioners: await graph.mentionsOf([{ path }, ...usages[at].map((_, symbol) => ({ path, symbol }))]),
    dependencies: graph.dependenciesOf(path),
    dependents: graph.dependentsOf(path),
    usages: usages[at],
    centrality: graph.centralityOf(path),
  }));
  return { files: await Promise.all(answers), imports: graph.countImports() };
}

export const json = JSON.stringify;

export function importing(...sources: string[]) {
  return sources.map((source) => `import "${source}";\n`).join("");
}
