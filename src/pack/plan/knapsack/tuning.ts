import { isChange, type Query } from "../../../retrieve/query/query.js";

/**
 * Every number that steers a task's pack. A pair holds the values for a short question and for a long report. Values
 * are on the scale of probabilities: all the ranked code together is worth about 1.
 */
const TUNING = {
  /** One file is ranked for each `tokensPerRankedFile` of the budget, within the two bounds. */
  tokensPerRankedFile: 640,
  leastRankedFiles: 50,
  mostRankedFiles: 200,

  /** Exponents on the probabilities. Below 1 they favour the runners-up, since a task often needs several. */
  fileExponent: [0.7, 0.8],
  chunkExponent: [0.8, 0.75],
  /** For a change, a file's value is divided by its expected number of edited chunks to this power. */
  editsExponent: 0.4,
  /** Scales a chunk that nothing in the task points at. */
  unmatched: [0.1, 1],
  /** The shares of a file's value that are spread evenly, given to its imports, and given to neighbouring chunks. */
  evenShare: [0.01, 0.08],
  importShare: [0, 0.04],
  neighbourShare: [0.02, 0.12],
  /** The bonus for showing a whole function or file, as a share of its value. */
  functionBonus: [0.5, 0.4],
  fileBonus: [0.04, 0.25],

  /** Used for estimates. Tokens are counted exactly only for what is about to be shown. */
  charactersPerToken: 4,
  /** What a further slice and a further file cost beyond their lines: labels, signatures, attention. */
  sliceTokens: [120, 50],
  fileTokens: [150, 60],
  /** Code that is worth less than this for 1,000 tokens is padding, at a budget of 16,000. */
  leastRate: [0.007, 0.001],
  /** A file with less than this share of the best file's probability is padding, unless it adds diversity. */
  leastOdds: [0.004, 0.0005],
  /** `leastRate` and `leastOdds` are divided by the budget's growth raised to this power. */
  reach: 0.6,
  /** A gap between slices, or at an end of a file, is closed if it is no longer than this. */
  gapTokens: [50, 120],

  /** An area's code is worth 1 / (1 + crowding × the value already taken from it). */
  crowding: [0.6, 0.2],
  /** How many of a file's best chunks can earn a bonus for diversity. */
  seedsPerFile: 2,
  /** The exponent on a seed's probability relative to the best. It is low, so that far weaker matches still count. */
  seedExponent: 0.25,
  /** The bonus for covering all of the title's terms that no chosen code has. */
  newTerms: [0.3, 0.05],
  /** The gain for the first code of another package or language, and of a package that the task names. */
  newArea: [0.08, 0.02],
  namedArea: [0.3, 0.03],
  /** The files fetched for each package that the title names and that the ranking lacks. */
  filesPerNamedPackage: 3,

  /** Shares of the room. Source goes first, and again last to take what the signatures leave. */
  sourceShare: [0.85, 0.92],
  usedShare: [0.1, 0.05],
  outlineShare: 0.3,
  /** How many of the shown files bring the signatures of what they use. */
  usingFiles: 6,
  /** A type that is used brings its fields, if it has no more than this. */
  mostFields: 8,
  /** A file of this value that is shown in part gets signatures for all the rest. */
  outlinedValue: 0.1,
  /** The shares of `leastRate` at which a chunk that is not shown earns signatures, a near miss, or a listed path. */
  signatureRate: 1,
  nearMissRate: 0.5,
  pathRate: 0.1,
  nearMisses: 20,
  nearMissesPerFile: 3,
  /** The file map lists the tests of `testedFiles` files, and `runnersUp` files of which nothing else is shown. */
  testedFiles: 2,
  testsPerFile: 3,
  runnersUp: 8,
  /** Shorter text can be equal by chance, so it does not count as a copy. */
  leastCopyCharacters: 120,

  /** For a change: the share of the room, within bounds, for the test to extend, and how much of that is for its set-up. */
  testShare: 0.055,
  leastTestTokens: 100,
  mostTestTokens: 1500,
  setUpShare: 0.45,
  leastTestLikelihood: 0.015,
  /** A second test needs this share of the first one's likelihood, and gets this share of its tokens. */
  secondTestOdds: 0.3,
  secondTestShare: 0.3,
  /** A weak pack spends no more than this share of its room, or these tokens if they are more. */
  weakShare: 0.3,
  weakTokens: 3000,
};

/**
 * The overrides for a task that asks for a change. Chunk values then come from a fitted model, as each chunk's share of
 * the expected edits, so they need only small bonuses.
 */
const FOR_CHANGE: Partial<Record<keyof typeof TUNING, number | number[]>> = {
  functionBonus: 0.1,
  fileBonus: 0.05,
  sliceTokens: 35,
  fileTokens: 30,
  leastRate: [0.003, 0.0015],
  leastOdds: 0.002,
  gapTokens: 60,
  crowding: 0,
  newTerms: [0.05, 0],
  newArea: [0.02, 0],
  namedArea: [0.1, 0.01],
  sourceShare: 0.95,
  usedShare: 0.025,
  outlineShare: 0.012,
};

export type Tuning = Record<keyof typeof TUNING, number>;

export const STANDARD_BUDGET = 16_000;
/** The tuning stops scaling with the budget outside these bounds. */
const [LEAST_BUDGET, MOST_BUDGET] = [4000, 256_000];

/** Interpolates the tuning for a query, scales its thresholds to the budget, and makes `leastRate` per token. */
export function tuningFor(query: Query, budget: number): Tuning {
  const entries = Object.entries({ ...TUNING, ...(isChange(query) && FOR_CHANGE) }).map(([name, given]) => {
    const [short = 0, long = short] = [given].flat();
    return [name, short + (long - short) * query.length];
  });
  const tuning = Object.fromEntries(entries) as Tuning;
  const scale = STANDARD_BUDGET / Math.min(MOST_BUDGET, Math.max(LEAST_BUDGET, budget));
  const strictness = scale ** tuning.reach;
  return {
    ...tuning,
    leastRate: (tuning.leastRate / 1000) * strictness,
    leastOdds: tuning.leastOdds * strictness,
  };
}
