import { getOrCreate, groupBy, required } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { rangeBelow } from "../../core/lists.js";
import { baseName, byPath, folderOf, stemOf } from "../../core/paths.js";
import { isNamedAsTest, mayHoldTests, subjectOf } from "../../graph/companions.js";
import type { Confidence, Graph, Place } from "../../graph/graph.js";
import { isDocument } from "../../graph/guesses.js";
import { familyOf } from "../../graph/languages/registry.js";
import { lastName } from "../../graph/unit.js";
import { companionsIn } from "../../snapshot/graph-paths.js";
import type { FileLookup, Symbols } from "../../snapshot/symbols.js";
import { foldName, partsOfWord, termsOfText, termsOfWord } from "../../text/terms.js";
import type { Step } from "./reach.js";
import { isCompound } from "./spellings.js";
import { scoreTests } from "./test-scores.js";

/** A related test or document. It is `guessed` if only its name connects it to the subject. */
export interface RelatedFile {
  path: string;
  /** The number of mentions between this file and the subject. */
  depth: number;
  confidence: Confidence;
}

export interface Sources {
  files: FileLookup;
  graph: Graph;
  symbols: Symbols;
}

export interface Related {
  /** The related tests, most specific first. */
  tests: RelatedFile[];
  /** How many of the leading tests are worth running after a change to the subject. */
  worthRunning: number;
  /** The related documents, nearest first. */
  docs: RelatedFile[];
}

/**
 * A list of up to `whole` tests is kept entirely. A longer list ends where scores fall below
 * `share` of the best, or at `mostPerFile` tests per changed file. A score of `enough`, that of a
 * direct use, always qualifies.
 */
const WORTH_RUNNING = { whole: 10, share: 0.05, enough: 0.6, mostPerFile: 20 };
/** Test names usually omit a type's architectural suffix. */
const ROLE_SUFFIX = /(?<=.)(Controller|Handler|Service|Repo(sitory)?|Form|View(Set)?|Resource|Impl)$/;
const TEST_ATTRIBUTE = /#\[(cfg\(test\)|(\w+::)?test\b)/;
/** Languages in which a method call rarely reveals the receiver's type. */
const UNTYPED = /^(javascript|python|ruby|php|lua)$/;

/**
 * Finds the tests and documents that the steps reach, and those named after the files of `start`.
 * `isThorough` adds tests that may reach `start` without a mention. `asText` lists the places
 * where the name occurs unlinked.
 */
export function relatedFiles(
  start: readonly Place[],
  steps: readonly Step[],
  sources: Sources,
  isThorough: boolean,
  asText: readonly Place[] = [],
): Related {
  const { files, graph, symbols } = sources;
  const fileAt = (path: string): CorpusFile => required(files.get(path), path);
  const own = [...new Set(start.map(({ path }) => path))].map(fileAt);
  const named = (paths: readonly string[]): RelatedFile[] =>
    paths.map((path) => ({ path, depth: 1, confidence: "guessed" }));
  const reached = (test: (step: Step) => boolean): RelatedFile[] =>
    steps.filter(test).map(({ within: { path }, depth, confidence }) => ({ path, depth, confidence }));

  const importers = new Set(own.flatMap(({ path }) => graph.dependentsOf(path).map((link) => link.path)));
  const linked = new Set(steps.map(({ within }) => within.path));
  const isTested = steps.some(({ within, depth }) => depth === 1 && roleOf(within.path) === "test");
  const namesakes = isThorough ? testsNamedLike(start, symbols, !isTested) : [];
  // A name such as `run` is in many tests by chance.
  const isDistinct = start.some((place) => isCompound(symbols.at(place)?.name ?? stemOf(place.path)));
  const guesses = [
    ...named([
      ...asText.map(({ path }) => path).filter((path) => isDistinct || importers.has(path)),
      ...namesakes,
    ]),
    ...(isThorough ? testsOfUsers(steps, symbols) : []),
  ];
  const candidates = [
    ...reached(() => true),
    ...named(own.flatMap((file) => companionsIn(symbols.table).testsOf(file))),
    ...guesses.filter(({ path }) => !linked.has(path)),
    ...(isThorough ? unseenUsers(start, steps, sources) : []),
  ];
  const tests = nearestFirst([
    ...nearestFirst(candidates).filter(({ path }) => isRunnable(fileAt(path), graph)),
    ...reached(({ within }) => isInlineTest(within, symbols)),
  ]);
  const scores = scoreTests(
    tests.map(({ path }) => path),
    { start, steps, asText, namesakes },
    { symbols, importers },
  );
  const scoreOf = (test: RelatedFile | undefined): number => scores.get(test?.path ?? "") ?? 0;
  tests.sort((a, b) => scoreOf(b) - scoreOf(a));
  const { whole, share, enough, mostPerFile } = WORTH_RUNNING;
  const strong = tests.filter((test) => scoreOf(test) >= Math.min(enough, share * scoreOf(tests[0]))).length;
  return {
    tests,
    worthRunning: tests.length <= whole ? tests.length : Math.min(strong, mostPerFile * own.length),
    docs: nearestFirst([
      ...reached(({ within, depth }) => depth === 1 && isDocument(fileAt(within.path))),
      ...named(own.flatMap((file) => companionsIn(symbols.table).docsOf(file))),
    ]),
  };
}

/** Rust's tests lie in the file that they test. */
export function isInlineTest(place: Place, symbols: Symbols): boolean {
  const symbol = symbols.at(place);
  if (!symbol) return false;
  return (
    TEST_ATTRIBUTE.test(symbol.signature) ||
    isInlineTest({ path: place.path, symbol: symbol.container }, symbols)
  );
}

/**
 * Whether a file holds tests. Helpers and fixtures live among the tests too, but other files depend on them.
 */
export function isRunnable(file: CorpusFile, graph: Graph): boolean {
  const { path } = file;
  if (roleOf(path) !== "test") return false;
  return isNamedAsTest(path) || (mayHoldTests(file) && graph.dependentsOf(path).length === 0);
}

/**
 * Finds tests named after a symbol, such as `test_add_email.py` for `add_email`. With `isLoose`, a path only
 * needs the words of the symbol's type, as `slack/tests/test_notify.py` has for `SlackHandler.notify`.
 */
function testsNamedLike([first]: readonly Place[], symbols: Symbols, isLoose: boolean): string[] {
  const symbol = first && symbols.at(first);
  if (!first || !symbol) return [];
  const [name, family] = [lastName(symbol.parent ?? symbol.name), familyOf(symbols.unit(first.path).file)];
  const words = partsOfWord(name.replace(ROLE_SUFFIX, "")).flatMap(termsOfWord);
  const hasWords = (path: string): boolean => {
    const own = termsOfText(path.split("/").slice(-3).join(" "));
    return words.length > 0 && words.every((word) => own.includes(word));
  };
  return symbols.table.files
    .filter((file) => familyOf(file) === family && roleOf(file.path) === "test")
    .map(({ path }) => path)
    .filter((path) => subjectOf(path) === foldName(name) || (isLoose && hasWords(path)));
}

/** A framework calls a controller or a job, so its tests are often tied to it only by their names. */
function testsOfUsers(steps: readonly Step[], symbols: Symbols): RelatedFile[] {
  const near = steps.filter(
    ({ kind, depth, within }) => kind !== "import" && depth <= 3 && roleOf(within.path) === "source",
  );
  return Array.from(groupBy(near, ({ within }) => within.path)).flatMap(([user, [first]]) =>
    companionsIn(symbols.table)
      .testsOf(symbols.unit(user).file)
      .map((path): RelatedFile => ({ path, depth: (first?.depth ?? 0) + 1, confidence: "guessed" })),
  );
}

/**
 * Finds the files that may use the change without a mention: the importers of an affected method in an
 * untyped language, and the tests below an affected `conftest.py`.
 */
function unseenUsers(
  start: readonly Place[],
  steps: readonly Step[],
  { graph, symbols }: Sources,
): RelatedFile[] {
  const affected = [
    ...start.map((within) => ({ within, depth: 0 })),
    ...steps.filter(({ kind }) => kind !== "import"),
  ];
  const depths = new Map<string, number>();
  const add = (path: string, depth: number): unknown => getOrCreate(depths, path, () => depth);
  const isFixtures = (path: string): boolean => baseName(path) === "conftest.py";
  for (const { within, depth } of affected) {
    const isUntypedMethod =
      symbols.at(within)?.kind === "method" && UNTYPED.test(symbols.unit(within.path).file.language);
    if (isFixtures(within.path) || (isUntypedMethod && roleOf(within.path) !== "test"))
      add(within.path, depth);
  }
  // A map's iterator also visits the entries that are added during the loop.
  for (const [path, depth] of depths) {
    const users = isFixtures(path)
      ? symbols.table.paths.paths
          .slice(...rangeBelow(symbols.table.files, folderOf(path)))
          .filter((each) => each.endsWith(".py") && isNamedAsTest(each))
      : graph.dependentsOf(path).map((link) => link.path);
    for (const user of users) add(user, depth + 1);
  }
  return Array.from(depths, ([path, depth]) => ({ path, depth, confidence: "guessed" }));
}

/** Merges the entries for each path, keeping the least depth. The result is `resolved` if any entry is. */
function nearestFirst(found: readonly RelatedFile[]): RelatedFile[] {
  const isGuessed = ({ confidence }: RelatedFile): number => Number(confidence === "guessed");
  const merged = Array.from(groupBy(found, ({ path }) => path).values(), (entries) =>
    entries.reduce((a, b) => ({ ...(isGuessed(a) ? b : a), depth: Math.min(a.depth, b.depth) })),
  );
  return merged.sort((a, b) => a.depth - b.depth || isGuessed(a) - isGuessed(b) || byPath(a, b));
}
