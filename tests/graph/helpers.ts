import { qualifiedName } from "../../src/core/outline.js";
import { Run } from "../../src/core/run.js";
import { sha256 } from "../../src/core/sha256.js";
import { LinkGraph } from "../../src/graph/link-graph.js";
import { LinkSet } from "../../src/graph/link-set.js";
import { Project } from "../../src/graph/project.js";
import { updateLinks } from "../../src/graph/update.js";
import { grammarOf, languageOf } from "../../src/outline/languages.js";
import { outlineText } from "../../src/outline/outliner.js";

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
  const corpus = {
    text: async ({ path }) => texts[path],
    outlines: (wanted) => Promise.all(wanted.map(({ path }) => outlineOf(path))),
  };
  const run = new Run();
  const project = new Project(
    corpus,
    files,
    ({ path }) => grammarOf(path) !== undefined,
    (message) => run.warn(message),
  );
  const keyOf = ({ path, hash }) => `${grammarOf(path)} ${hash}`;
  const { set: links, relinked } = await updateLinks(project, earlier, {
    keyOf,
    outlineOf: (key) => outlines.get(key),
    run,
  });
  const graph = new LinkGraph(project, links, true, run);
  return {
    graph,
    links,
    warnings: run.warnings,
    relinked: relinked.map(({ path }) => path).sort(),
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

export const json = JSON.stringify;

export function importing(...sources: string[]) {
  return sources.map((source) => `import "${source}";\n`).join("");
}
