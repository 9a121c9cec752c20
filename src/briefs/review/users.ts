import { getOrCreate } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { compareText } from "../../core/paths.js";
import { type Confidence, keyOf, type Place } from "../../graph/graph.js";
import { isDocument } from "../../graph/guesses.js";
import { reach, type Step } from "../../queries/refs/reach.js";
import { type RelatedFile, relatedFiles, type Sources } from "../../queries/refs/related.js";
import { findUnlinked, type TextSources } from "../../queries/refs/unlinked.js";
import { plural } from "../../text/wording.js";

/** Code that uses a changed symbol. */
export interface Caller {
  path: string;
  /** The line of the use. */
  line: number;
  /** The signature of the enclosing symbol. It is absent at the top level of a file. */
  signature?: string;
  /** The changed symbol, as `path#Name`. */
  uses: string;
  /** `text` means that the name occurs there but could not be linked. */
  confidence: Confidence | "text";
  /** The base member that the code names, as `Owner.name`. */
  through?: string;
  /** Set for a member that overrides the changed member. */
  overrides?: true;
}

export interface Users {
  /** Every symbol's first caller comes before any symbol's second. */
  callers: (Caller & { within: Place })[];
  tests: RelatedFile[];
  /** The lines where tests use a changed symbol or, if there are none, a direct user of a changed symbol. */
  testLines: { path: string; line: number; uses: string }[];
}

type Site = Pick<Step, "line" | "within" | "target" | "through"> & { kind: string };

const MAX_SYMBOLS = 200;
/** With more direct users than this, indirect users are not looked for. */
const MAX_FOLLOWED_USERS = 300;
const MAX_TEXT = { symbols: 20, matches: 20 };
const TEST_DEPTH = 3;

/** Finds the users of the changed symbols, and the tests that reach them. `isChanged` identifies the diff's lines. */
export async function findUsers(
  places: readonly Place[],
  sources: Sources & TextSources,
  isChanged: (path: string, line: number) => boolean,
): Promise<Users> {
  const { files, symbols, run } = sources;
  const inCode = places.filter(({ path }) => roleOf(path) !== "test");
  const start = inCode.slice(0, MAX_SYMBOLS);
  if (start.length < inCode.length)
    run.warn(
      `Callers and tests are given for ${MAX_SYMBOLS} of ${plural(inCode.length, "changed symbol")} only.`,
    );
  const follow = async (maxDepth: number): Promise<Step[]> =>
    (
      await reach(
        start.map((place) => [place]),
        sources,
        { maxDepth, isForward: false },
      )
    ).steps;
  const direct = await follow(1);
  const isWidelyUsed = direct.length > MAX_FOLLOWED_USERS;
  if (isWidelyUsed)
    run.warn(
      `The changed symbols have over ${MAX_FOLLOWED_USERS} uses, so tests that reach them indirectly are not listed.`,
    );
  const steps = isWidelyUsed ? direct : await follow(TEST_DEPTH);
  const { tests } = relatedFiles(start, steps, sources, false);
  const testPaths = new Set(tests.map(({ path }) => path));
  const labelOf = (place: Place): string => `${place.path}#${symbols.nameOf(place)}`;
  const isUse = ({ kind, within, line }: Site): boolean =>
    kind !== "import" && !isChanged(within.path, line) && !isDocument(files.get(within.path) as CorpusFile);
  const isInTest = ({ within: { path } }: Site): boolean => roleOf(path) === "test";
  const byConfidence = (a: Step, b: Step): number =>
    a.depth - b.depth ||
    Number(a.kind === "overrides") - Number(b.kind === "overrides") ||
    compareText(b.confidence, a.confidence) ||
    Number(a.kind !== "call") - Number(b.kind !== "call");

  const [changed, bySymbol] = [
    new Set(start.map(keyOf)),
    new Map<string, Map<string, Users["callers"][number]>>(),
  ];
  for (const place of start) bySymbol.set(keyOf(place), new Map());
  const addCaller = (
    { within, line, kind, target, through }: Site,
    confidence: Caller["confidence"],
  ): void => {
    const own = bySymbol.get(keyOf(target));
    // A caller that has changed too is already in the diff.
    if (!own || changed.has(keyOf(within))) return;
    getOrCreate(own, keyOf(within), () => ({
      path: within.path,
      line,
      signature: symbols.at(within)?.signature,
      uses: labelOf(target),
      confidence,
      ...(through && { through: symbols.nameOf(through) }),
      ...(kind === "overrides" && { overrides: true as const }),
      within,
    }));
  };
  const isCaller = (site: Site): boolean => isUse(site) && !isInTest(site);
  for (const step of direct.filter(isCaller).sort(byConfidence)) addCaller(step, step.confidence);
  // A symbol without a linked caller must not look unused, so its name is also searched for as text.
  const uncalled = start.filter((place) => bySymbol.get(keyOf(place))?.size === 0).slice(0, MAX_TEXT.symbols);
  for (const match of (await findUnlinked(uncalled, direct, sources, MAX_TEXT.matches)).matches)
    if (match.kind !== "comment" && isCaller(match)) addCaller(match, "text");
  const lists = Array.from(bySymbol.values(), (callers) => [...callers.values()]);
  const inTests = steps
    .filter(
      (step) =>
        isUse(step) &&
        step.kind !== "overrides" &&
        step.depth < TEST_DEPTH &&
        isInTest(step) &&
        testPaths.has(step.within.path),
    )
    .sort(byConfidence);
  return {
    callers: lists
      .flatMap((list) => list.map((caller, rank) => ({ caller, rank })))
      .sort((a, b) => a.rank - b.rank)
      .map(({ caller }) => caller),
    tests,
    testLines: inTests
      .filter(({ depth }) => depth === inTests[0]?.depth)
      .map(({ within: { path }, line, target }) => ({
        path,
        line,
        uses: symbols.nameOf(target) ?? target.path,
      })),
  };
}
