import { roleOf } from "../../../core/file-role.js";
import type { CorpusFile } from "../../../core/files.js";
import { findPath } from "../../../core/lists.js";
import { byPath } from "../../../core/paths.js";
import { isNamedAsTest } from "../../../graph/companions.js";
import { isDocument } from "../../../graph/guesses.js";
import { companionsIn } from "../../../snapshot/graph-paths.js";
import type { PhaseContext } from "../phase.js";
import type { AffectedTest } from "./facts.js";
import { mostConfident } from "./links.js";

const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?)\/[^/]+$/;
const NEARNESS = { name: 3, direct: 1.5, indirect: 0, words: 0 } as const;
const MOST_BY_WORDS = 3;

/** The tests that are named after these files or reach them, nearest first. */
export async function affectedTests(
  touched: readonly CorpusFile[],
  { packContext, graph, seedLinks, files }: PhaseContext,
): Promise<AffectedTest[]> {
  const { scope } = packContext.selection;
  const companions = companionsIn(await packContext.corpus.table(), scope);
  const usersOf = (path: string): string[] =>
    mostConfident(graph.dependentsOf(path)).map((link) => link.path);
  const found = new Map<string, AffectedTest>();
  const add = (link: AffectedTest["link"], reach: (file: CorpusFile) => string[]): void => {
    for (const file of touched)
      for (const path of reach(file))
        if (!found.has(path)) found.set(path, { path, subject: file.path, link });
  };
  add("name", (file) => companions.testsOf(file));
  add("direct", ({ path }) => usersOf(path));
  add("indirect", ({ path }) => usersOf(path).flatMap(usersOf));
  // A test that loads the whole package is too many links away, so tests are also found by the query's words.
  const matching = files
    .filter(({ file, chunks }) => roleOf(file.path) === "test" && chunks.some(({ isMatch }) => isMatch))
    .map(({ file }) => file.path);
  add("words", () => matching.slice(0, MOST_BY_WORDS));

  // Helpers and fixtures live among the tests too, but other files depend on them.
  const isRunnable = ({ path }: AffectedTest): boolean => {
    const file = findPath(scope, path);
    if (!file || roleOf(path) !== "test" || isDocument(file)) return false;
    const isKnownByFolder = TEST_FOLDER.test(path) && !/^(python|go)$/.test(file.language);
    return isNamedAsTest(path) || (isKnownByFolder && graph.dependentsOf(path).length === 0);
  };
  // A much-used file reaches most tests, so those that use the very code, or match the query, go first.
  const nearness = ({ path, link, subject }: AffectedTest): number =>
    NEARNESS[link] +
    seedLinks.strengthOf(path) +
    (matching.includes(path) ? 3 / (1 + matching.indexOf(path) / 2) : 0) -
    touched.findIndex((file) => file.path === subject) / 4;
  return [...found.values()]
    .filter(isRunnable)
    .map((test) => ({ test, nearness: nearness(test) }))
    .sort((a, b) => b.nearness - a.nearness || byPath(a.test, b.test))
    .map(({ test }) => test);
}
