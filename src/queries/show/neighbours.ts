import { groupBy } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import { mayHideCode } from "../../core/files.js";
import type { LineRange } from "../../core/outline.js";
import { byPath } from "../../core/paths.js";
import { coversLine } from "../../core/ranges.js";
import { type Confidence, keyOf, type Place } from "../../graph/graph.js";
import { isDocument } from "../../graph/guesses.js";
import { basesOf, implementationsOf } from "../../snapshot/hierarchy.js";
import { INHERITS } from "../refs/declarations.js";
import { reach, type Step } from "../refs/reach.js";
import { isInlineTest, relatedFiles, type Sources } from "../refs/related.js";
import type { Subject } from "../refs/subjects.js";
import { findUnlinked, type TextSources } from "../refs/unlinked.js";

export const RELATIONS = ["callers", "callees", "implementations", "overrides", "tests"] as const;
export type Relation = (typeof RELATIONS)[number];

/**
 * For a caller or a test, `line` is the line that uses the target. For the others
 * it is the definition's line.
 */
export interface Neighbour {
  /** The qualified name. It is absent for code outside any symbol. */
  name?: string;
  path: string;
  line: number;
  confidence: Confidence | "text";
}

export interface Neighbours {
  /** Each list has the most useful entries first. */
  lists: Record<Relation, Neighbour[]>;
  /** Whether the name occurs outside its definition. It is `unknown` where not all files could be read. */
  elsewhere: "named" | "unknown" | "absent";
}

const MAX_TEXT_MATCHES = 20;
/** If the target has more users than this, their users are not searched for tests. */
const MAX_FOLLOWED_USERS = 50;
const TEST_DEPTH = 3;

/** Finds the code related to the subjects. `lines` limits the callees to those in a part of the subjects. */
export async function findNeighbours(
  subjects: readonly Subject[],
  lines: readonly LineRange[] | undefined,
  sources: Sources & TextSources,
): Promise<Neighbours> {
  const { graph, symbols } = sources;
  const [heads, places] = [subjects.map(({ place }) => place), subjects.flatMap((each) => each.places)];
  const follow = async (maxDepth: number, isForward = false): Promise<Step[]> =>
    (await reach([places], sources, { maxDepth, isForward, maxSteps: MAX_FOLLOWED_USERS })).steps;
  const at = (place: Place, confidence: Neighbour["confidence"], line?: number): Neighbour => ({
    name: symbols.nameOf(place),
    path: place.path,
    line: line ?? symbols.at(place)?.line ?? 1,
    confidence,
  });
  const relatives = async (find: typeof basesOf): Promise<Neighbour[]> => {
    const found: Neighbour[] = [];
    for (const head of heads) {
      // A type's supertypes are skipped, because its source already names them.
      if (find === basesOf && symbols.at(head)?.parent === undefined) continue;
      for (const { place, confidence } of await find(head, sources)) found.push(at(place, confidence));
    }
    return found.sort((a, b) => Number(roleOf(a.path) === "test") - Number(roleOf(b.path) === "test"));
  };

  const isOutward = ({ within, target }: Step): boolean => keyOf(within) !== keyOf(target);
  const steps = await follow(TEST_DEPTH);
  const direct = steps.filter((step) => step.depth === 1 && isOutward(step));
  const text = await findUnlinked(heads, direct, sources, MAX_TEXT_MATCHES);
  const matches = text.matches.filter(({ kind }) => kind !== "comment");
  const asText = matches.map(({ within }) => within);
  const { tests } = relatedFiles(places, steps, sources, false, asText);
  const isTest = (place: Place): boolean => roleOf(place.path) === "test" || isInlineTest(place, symbols);
  const isInTest = ({ within }: { within: Place }): boolean => isTest(within) && !heads.some(isTest);
  const users = direct.filter(
    (step) =>
      !isInTest(step) && !INHERITS.test(step.kind) && !isDocument(symbols.unit(step.within.path).file),
  );
  const usingFiles = new Set(users.flatMap(({ kind, within }) => (kind === "import" ? [] : within.path)));
  const callers = bestOfEach(
    users.filter(({ kind, within }) => kind !== "import" || !usingFiles.has(within.path)),
    ({ within }) => keyOf(within),
  ).sort(
    (a, b) =>
      rankOf(a) - rankOf(b) ||
      graph.centralityOf(b.within.path) - graph.centralityOf(a.within.path) ||
      byPath(a.within, b.within),
  );
  const used = (await follow(1, true))
    .filter(isOutward)
    .filter(
      ({ kind, line }) => kind !== "import" && kind !== "overrides" && (!lines || coversLine(lines, line)),
    );
  const callees = bestOfEach(used, ({ target }) => keyOf(target)).sort(
    (a, b) => rankOf(a) - rankOf(b) || a.line - b.line,
  );
  const inTests = new Map(
    bestOfEach(
      steps.filter(({ within }) => isTest(within)),
      ({ within }) => within.path,
    ).map((each) => [each.within.path, each]),
  );
  const isNamed = direct.length + text.matches.length + text.omitted + text.namesakes > 0;
  const isAllRead =
    graph.isComplete && text.unreadFiles === 0 && !(await sources.corpus.skipped()).some(mayHideCode);
  return {
    lists: {
      callers: [
        ...interleaveByFile(callers).map(({ within, confidence, line }) => at(within, confidence, line)),
        ...matches.filter((match) => !isInTest(match)).map(({ within, line }) => at(within, "text", line)),
      ],
      callees: callees.map(({ target, confidence }) => at(target, confidence)),
      implementations: await relatives(implementationsOf),
      overrides: await relatives(basesOf),
      tests: tests.map(({ path, confidence }) => {
        const step = inTests.get(path) ?? matches.find(({ within }) => within.path === path);
        return step ? at(step.within, confidence, step.line) : { path, line: 1, confidence };
      }),
    },
    elsewhere: isNamed ? "named" : isAllRead ? "absent" : "unknown",
  };
}

/** Ranks the nearest first, then resolved before guessed, then calls before other mentions. */
function rankOf({ depth, confidence, kind }: Step): number {
  const byKind = kind === "import" ? 6 : 2 * Number(kind === "type") + Number(kind === "use");
  return 12 * depth + 3 * Number(confidence === "guessed") + byKind;
}

function bestOfEach(steps: readonly Step[], keyFor: (step: Step) => string): Step[] {
  return Array.from(groupBy(steps, keyFor).values(), (group) =>
    group.reduce((best, each) => (rankOf(each) < rankOf(best) ? each : best)),
  );
}

/** Interleaves callers of equal rank, so that every file's first caller precedes any file's second. */
function interleaveByFile(callers: readonly Step[]): Step[] {
  return [...groupBy(callers, ({ within }) => within.path).values()]
    .flatMap((group) => group.map((step, turn) => ({ step, turn })))
    .sort((a, b) => rankOf(a.step) - rankOf(b.step) || a.turn - b.turn)
    .map(({ step }) => step);
}
