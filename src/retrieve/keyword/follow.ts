import { getOrCreate, sum } from "../../core/collections.js";
import { SOURCE } from "../../core/file-role.js";
import { lowerBound } from "../../core/numbers.js";
import { isCallable } from "../../core/outline.js";
import { featureKey } from "../../snapshot/features/layout.js";
import { knownTerms, knownTermsOfWord } from "../../text/known-terms.js";
import { foldName, forEachWord } from "../../text/terms.js";
import type { CandidateFile } from "../candidate-file.js";
import { Tally } from "../findings.js";
import { eachFile, type Measurer, type Search, type Seed, type Seeds } from "../retriever.js";
import type { ChunkSignal, FileSignal } from "../signals.js";

/** The names in a seed's best chunks, each weighted by the probability of the chunks that have it. */
interface SeedNames {
  seed: Seed;
  /** Folded names of the functions that the chunks define, and of what they call or construct. */
  defined: Tally;
  called: Tally;
  /** Search terms: of the defined names, and of every compound identifier. */
  definedTerms: Tally;
  terms: Tally;
}

/** A name's feature key, and the signal value for a function with that name. */
interface NameValue {
  key: number;
  /** This is a function because it needs a lookup, and most names are never asked for. */
  value(): number;
}

const FILES_FOLLOWED = 4;
/** A name in more chunks than this is too common to relate them, and its postings are costly to read. */
const COMMON_NAME_CHUNKS = 1500;
/** A chunk is longer only when it is one long line. */
const MAX_CHUNK_LENGTH = 4000;
const CALLED = /\b(?:[A-Za-z_]\w{2,60}(?=\()|[A-Z]\w{2,60})/g;
/** Matches the words that may have several parts: those with more than small letters after the first character. */
const MAYBE_COMPOUND = /(?<![\w\x80-\uffff])(?![A-Za-z][a-z]*(?![\w\x80-\uffff]))[\w\x80-\uffff]+/g;

/** Searches again with the names in the best chunks, for their callers, their callees and their siblings. */
export async function followNames({ corpus, findings }: Search, seeds: Seeds): Promise<Measurer> {
  const ofFiles = seeds.files.slice(0, FILES_FOLLOWED).map(namesIn);
  const variants: { signal: FileSignal; seed: Seed; terms: Tally }[] = [
    ...ofFiles.map(({ seed, terms }) => ({ signal: "like-best" as const, seed, terms })),
    ...ofFiles.map(({ seed, definedTerms }) => ({
      signal: "calls-best" as const,
      seed,
      terms: definedTerms,
    })),
    ...seeds.tests.map(namesIn).map(({ seed, terms }) => ({ signal: "like-test" as const, seed, terms })),
  ];
  const matches = await corpus.candidates({
    variants: variants.map(({ terms }) => terms),
    names: [...new Set(ofFiles.flatMap(({ defined, called }) => [...defined.keys(), ...called.keys()]))],
    isTextOnly: true,
    maxChunks: COMMON_NAME_CHUNKS,
  });
  const [{ matched }, { roles }] = [matches, findings.table];
  const totals = new Map<FileSignal, Float64Array>();
  const scales = variants.map(({ signal, seed }, variant) => {
    const scores = matches.scores(variant, "bestChunk");
    const scale = largest(scores) || 1;
    // When a function has many callers, no single caller is likely to matter.
    const callers = signal === "calls-best" ? countSourcesAbove(scale / 2, scores, matched, roles) : 0;
    const weight = seed.probability / Math.sqrt(Math.max(1, callers / 3)) / scale ** 2;
    const total = getOrCreate(totals, signal, () => new Float64Array(scores.length));
    // A seed gains nothing from being like itself.
    const own = lowerBound(matched, seed.id);
    const before = total[own] as number;
    addSquares(total, scores, weight);
    if (matched[own] === seed.id) total[own] = before;
    return scale;
  });
  for (const [signal, total] of totals)
    findings.setColumn(signal, rootsOfSources(total, matched, roles), matched);

  const definerCounts = new Map<string, number>();
  const definersOf = (name: string): number =>
    getOrCreate(definerCounts, name, () =>
      sum(matches.definersOf(name), (id) => Number(roles[id] === SOURCE)),
    );
  const valuesOf = (names: Tally, seed: Seed): NameValue[] =>
    Array.from(names, ([name, weight]) => ({
      key: featureKey("name", name),
      value: () => Math.sqrt((seed.probability * weight) / (definersOf(name) || 1)),
    }));
  const followed = ofFiles.map(({ seed, defined, called }) => ({
    seed,
    defined: valuesOf(defined, seed),
    called: valuesOf(called, seed),
  }));
  return eachFile((candidate) => {
    const column = candidate.column("chunk-like-best");
    followed.forEach(({ seed, defined, called }, variant) => {
      const chunks = matches.chunksOf(candidate.id, variant);
      for (let at = 0; at < chunks.length; at++)
        (column[at] as number) += (seed.probability * (chunks[at] as number)) / (scales[variant] as number);
      measureFunctions(candidate, "chunk-called", called);
      if (seed.id !== candidate.id) measureFunctions(candidate, "chunk-same", defined);
    });
  });
}

function measureFunctions(candidate: CandidateFile, signal: ChunkSignal, names: readonly NameValue[]): void {
  const { features } = candidate;
  for (let at = 0; at < names.length; at++) {
    const { key, value } = names[at] as NameValue;
    for (const symbol of features.itemsWith(key))
      if (isCallable(features.kindOf(symbol))) candidate.measure(signal, features.rangeOf(symbol), value());
  }
}

// The loops over all matches are separate small functions, because V8 optimises those soonest.

function largest(scores: Float64Array): number {
  let max = 0;
  for (let at = 0; at < scores.length; at++) if ((scores[at] as number) > max) max = scores[at] as number;
  return max;
}

function countSourcesAbove(
  bound: number,
  scores: Float64Array,
  matched: Int32Array,
  roles: Int32Array,
): number {
  let count = 0;
  for (let at = 0; at < scores.length; at++)
    if ((scores[at] as number) > bound && roles[matched[at] as number] === SOURCE) count++;
  return count;
}

function addSquares(totals: Float64Array, scores: Float64Array, weight: number): void {
  for (let at = 0; at < scores.length; at++)
    (totals[at] as number) += weight * (scores[at] as number) * (scores[at] as number);
}

/** Takes the square root of each source file's total in place, and sets the other totals to 0. */
function rootsOfSources(totals: Float64Array, matched: Int32Array, roles: Int32Array): Float64Array {
  for (let at = 0; at < totals.length; at++)
    totals[at] = roles[matched[at] as number] === SOURCE ? Math.sqrt(totals[at] as number) : 0;
  return totals;
}

function namesIn(seed: Seed): SeedNames {
  const { features, functions } = seed.candidate;
  const names = {
    seed,
    defined: new Tally(),
    called: new Tally(),
    definedTerms: new Tally(),
    terms: new Tally(),
  };
  for (const { index, text: whole, probability } of seed.chunks) {
    const text = whole.slice(0, MAX_CHUNK_LENGTH);
    const own = new Set(
      functions
        .filter(({ from, to }) => from <= index && index < to)
        .map(({ symbol }) => features.nameOf(symbol)),
    );
    for (const name of own) {
      names.defined.add(foldName(name), probability / own.size);
      names.definedTerms.add(knownTerms(name).at(-1) ?? "", probability / own.size);
    }
    for (const name of new Set(text.match(CALLED)))
      if (!own.has(name)) names.called.add(foldName(name), probability);
    const compounds = new Set<string>();
    for (const run of new Set(text.match(MAYBE_COMPOUND)))
      forEachWord(run, (word) => {
        const terms = knownTermsOfWord(word);
        if (terms.length > 1) compounds.add(terms.at(-1) ?? "");
      });
    for (const term of compounds) names.terms.add(term, probability);
  }
  return names;
}
