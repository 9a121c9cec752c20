import { groupBy } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { type LineRange, rangeOf } from "../../core/outline.js";
import { overlaps } from "../../core/ranges.js";
import { startRanker } from "../../pack/pack-context.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import type { Plan } from "../../pack/plan/plan.js";
import { lengthOf, packFileAt } from "../excerpts.js";
import type { FailedTest } from "./failed-tests.js";
import { findReached, MAX_DISTANCE, type Reached, SET_UP_DISTANCE } from "./reach.js";

/** A chunk in which the fault may lie. */
export interface Suspect extends LineRange {
  file: CorpusFile;
  reason: string;
  /** The logarithm of the chunk's value per line. */
  score: number;
  distance: number;
}

type Excerpt = Pick<FailedTest, "packFile" | "range">;

/** These weights are added to the logarithm of the ranking's probability. They were set on ten real failures. */
const WEIGHTS = { distance: 0.15, length: 0.5, uncommitted: 1.5 };
/** The probability of a chunk that the test runs but that shares no words with it. Each further call halves this. */
const LEAST_PROBABILITY = 0.002;
/** A chunk that scores `MAX_SHORTFALL` below the best is dropped, unless it is within `NEAR` calls of the test. */
const [MAX_SHORTFALL, NEAR] = [9, 4];
const RANKED_FILES = 60;
const [MAX_HELPERS, MAX_HELPER_LINES] = [8, 30];
const MAX_MISSES = 30;

/** Finds the source chunks that the failed tests reach or share words with, likeliest first. */
export async function findSuspects(tests: readonly FailedTest[], context: BriefContext): Promise<Suspect[]> {
  if (tests.length === 0) return [];
  const { selection, collapser, loader, boost } = context;
  const all = await findReached(tests, context);
  const helpers = await helpersAmong(all, context);
  const reached = groupBy(all, ({ node }) => node.place.path);
  const ranker = await startRanker(context, queryFor(tests, helpers));
  const ranking = await ranker.bestCandidates({ limit: RANKED_FILES, role: "source" });
  const ranked = new Map(ranking.map((each) => [each.file.path, each]));
  const files = [...new Set([...reached.keys(), ...ranked.keys()])].flatMap((path) =>
    roleOf(path) === "source" ? (findPath(selection.scope, path) ?? []) : [],
  );
  const uncommitted = new Set(boost.activity.uncommitted);
  const suspects = (await loader.withOutlines(collapser.keep(files))).flatMap(({ file, outline }) =>
    outline.chunks.flatMap(({ startLine, endLine }, index): Suspect | [] => {
      const range = { startLine, endLine };
      const nearest = reached
        .get(file.path)
        ?.find(({ node }) => node.ranges.some((each) => overlaps(each, range)));
      const { probability = 0, chunks = [] } = ranked.get(file.path) ?? {};
      if (!nearest && !chunks[index]?.isMatch) return [];
      const distance = nearest?.distance ?? MAX_DISTANCE;
      const score =
        Math.log(probability * (chunks[index]?.probability ?? 0) + LEAST_PROBABILITY / 2 ** distance) -
        WEIGHTS.distance * distance -
        WEIGHTS.length * Math.log(lengthOf(range) + 10) +
        WEIGHTS.uncommitted * Number(uncommitted.has(file.path));
      return {
        ...range,
        file,
        score,
        distance,
        reason: nearest ? "a failed test reaches it" : "has the failure's words",
      };
    }),
  );
  suspects.sort((a, b) => b.score - a.score);
  const least = (suspects[0]?.score ?? 0) - MAX_SHORTFALL;
  const reason = "a failed test calls it";
  return [
    ...helpers.map(({ packFile: { file }, range }) => ({ ...range, file, reason, score: 0, distance: 1 })),
    ...suspects.filter(({ score, distance }) => score >= least || distance <= NEAR),
  ];
}

/** Finds the helpers in test files that the tests call, such as a fixture or a route's handler. */
async function helpersAmong(reached: readonly Reached[], context: BriefContext): Promise<Excerpt[]> {
  const helpers: Excerpt[] = [];
  for (const { node, distance } of reached) {
    const { symbol, place } = node;
    const isCalled = symbol && distance > 0 && distance < SET_UP_DISTANCE && roleOf(place.path) === "test";
    if (isCalled && helpers.length < MAX_HELPERS && lengthOf(rangeOf(symbol)) <= MAX_HELPER_LINES)
      helpers.push({ packFile: await packFileAt(context, place.path), range: rangeOf(symbol) });
  }
  return helpers;
}

/**
 * Builds a query whose title is the tests' names. The word `test` is removed, because it would make the ranker favour
 * tests.
 */
function queryFor(tests: readonly FailedTest[], helpers: readonly Excerpt[]): string {
  const names = new Set(tests.map(({ error }) => error.test ?? ""));
  const title = [...names]
    .join(" ")
    .replace(/\btest_?/gi, "")
    .replace(/[_/[\]]|(?<=[a-z])(?=[A-Z])/g, " ");
  const bodies = [...tests, ...helpers].map(({ packFile, range }) => packFile.lines.slice(range));
  return [title, ...new Set([...tests.map(({ error }) => error.message), ...bodies])].join("\n\n");
}

export async function addSuspects(
  plan: Plan,
  suspects: readonly Suspect[],
  { loader }: BriefContext,
  limit: number,
): Promise<void> {
  let misses = 0;
  for (const { file, reason, startLine, endLine } of suspects) {
    if (!plan.admits(file.path)) continue;
    const inclusion = { packFile: await loader.open(file), reasons: [reason] };
    if (!plan.addSource(inclusion, [{ startLine, endLine }], limit) && ++misses > MAX_MISSES) return;
  }
}
