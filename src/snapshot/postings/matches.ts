import { getOrCreate } from "../../core/collections.js";
import type { CorpusFile, FileId } from "../../core/files.js";
import { bm25, density, inverseFrequency } from "../../text/bm25.js";
import {
  type TermMatches,
  type TermMeasure,
  type TermProfile,
  type TermQuery,
  termsOfVariants,
} from "../corpus.js";
import type { DocumentMap } from "../documents.js";
import type { FileTable } from "../file-table.js";
import type { Segment } from "../segment.js";
import type { HitRange } from "./hits.js";
import { filesWith, Hits } from "./hits.js";
import type { SamplingFactors, Statistics } from "./statistics.js";
import { termId } from "./term-ids.js";

const UNSAMPLED: SamplingFactors = { documents: 1, words: 1 };

/** Scores the postings of one query. Each measure is computed on first use. */
export class Matches implements TermMatches {
  readonly files: readonly CorpusFile[];
  readonly matched: Int32Array;
  readonly rarity = new Map<string, number>();
  readonly #hits: Hits;
  /** The index of each text term in the hits. The same term in the name field follows after all text terms. */
  readonly #terms = new Map<string, number>();
  readonly #termList: string[];
  /** Each file's index in `matched`. */
  readonly #places: Int32Array;
  /** The files that match and are copies. */
  readonly #copies: FileId[];
  readonly #scores = new Map<string, Float64Array>();
  /** The weight times the rarity of each term, by query variant and term index. */
  readonly #termWeights: Float64Array[] = [];

  constructor(
    table: FileTable,
    private readonly documents: DocumentMap<Segment>,
    private readonly statistics: Statistics,
    private readonly query: TermQuery,
  ) {
    this.files = table.files;
    const terms = termsOfVariants(query.variants);
    const ids = [
      ...terms.map((term) => termId("text", term)),
      ...(query.isTextOnly ? [] : terms).map((term) => termId("name", term)),
    ];
    const hits = new Hits(ids, documents.used, statistics, query.maxChunks);
    const { originals, copies } = documents.keys;
    this.#hits = hits;
    this.#termList = terms;
    this.#places = new Int32Array(originals.length);
    this.matched = placeMatches(originals, hits.lastOf, this.#places);
    this.#copies = copies.filter((file) => hits.lastOf[originals[file] as number] !== 0);
    for (const [place, term] of terms.entries()) {
      const { start, end } = hits.ranges[place] as HitRange;
      if (end === start) continue;
      const chunks = (hits.starts[end] as number) - (hits.starts[start] as number);
      this.rarity.set(term, inverseFrequency(chunks * this.#factorsOf(term).words, statistics.totals.chunks));
    }
    for (const [place, term] of terms.entries()) this.#terms.set(term, place);
  }

  get isSampled(): boolean {
    return this.statistics.sampling !== undefined;
  }

  profileOf(term: string, wanted: readonly FileId[]): TermProfile {
    const { files, counts, ranges } = this.#hits;
    const { isSource, textLengths, totals } = this.statistics;
    const place = this.#terms.get(term) as number;
    const [{ start, end }, inNames] = [ranges[place] as HitRange, ranges[place + this.#terms.size]];
    const average = totals.sourceText / totals.sources || totals.text / totals.documents;
    const densityAt = (hit: number): number =>
      density(counts[hit] as number, (textLengths[files[hit] as number] as number) / average);
    let [sources, total] = [0, 0];
    for (let hit = start; hit < end; hit++) {
      if (!isSource[files[hit] as number]) continue;
      sources++;
      total += densityAt(hit);
    }
    const { lastOf, earlier } = this.#hits;
    const densities = Float64Array.from(wanted, (file) => {
      let hit = (lastOf[this.documents.keys.originals[file] as number] as number) - 1;
      while (hit >= end) hit = (earlier[hit] as number) - 1;
      return hit >= start ? densityAt(hit) : 0;
    });
    return { densities, burstiness: total / (sources + 1), isInNames: inNames?.end !== inNames?.start };
  }

  definersOf(name: string): FileId[] {
    return this.documents.keys.withCopies(filesWith(termId("definition", name), this.documents.used));
  }

  scores(variant: number, measure: TermMeasure): Float64Array {
    // The variants of a short query are mostly equal, so the cache is keyed by their terms.
    const key = `${measure} ${[...(this.query.variants[variant] ?? [])].join(" ")}`;
    return getOrCreate(this.#scores, key, () => {
      const scores = new Float64Array(this.matched.length);
      if (measure === "bestChunk") this.#scoreBestChunks(variant, scores);
      else
        for (const [term, weight] of this.query.variants[variant] ?? [])
          this.#scoreFiles(measure, term, weight, scores);
      const [places, { originals }] = [this.#places, this.documents.keys];
      for (const copy of this.#copies)
        scores[places[copy] as number] = scores[places[originals[copy] as number] as number] as number;
      return scores;
    });
  }

  chunksOf(file: FileId, variant: number): ArrayLike<number> {
    const original = this.documents.keys.originals[file] as number;
    if (this.#hits.lastOf[original] === 0) return [];
    const scores = new Float64Array(this.statistics.chunkCounts[original] as number);
    return this.#addToChunks(original, this.#termWeightsOf(variant), scores) > 0 ? scores : [];
  }

  termsIn(file: FileId, chunk: number): string[] {
    const { terms, starts, lastOf, earlier, chunks } = this.#hits;
    const [found, original] = [[] as string[], this.documents.keys.originals[file] as number];
    for (let hit = (lastOf[original] as number) - 1; hit >= 0; hit = (earlier[hit] as number) - 1) {
      // A hit in the name field has no entry in this list.
      const term = this.#termList[terms[hit] as number];
      if (term && chunks.subarray(starts[hit], starts[hit + 1]).includes(chunk)) found.push(term);
    }
    return found;
  }

  #termWeightsOf(variant: number): Float64Array {
    let termWeights = this.#termWeights[variant];
    if (termWeights) return termWeights;
    termWeights = new Float64Array(this.#hits.ranges.length);
    for (const [term, weight] of this.query.variants[variant] ?? [])
      termWeights[this.#terms.get(term) as number] = weight * (this.rarity.get(term) ?? 0);
    this.#termWeights[variant] = termWeights;
    return termWeights;
  }

  #factorsOf(term: string): SamplingFactors {
    return this.statistics.sampling?.terms.get(term) ?? UNSAMPLED;
  }

  #scoreFiles(measure: TermMeasure, term: string, weight: number, scores: Float64Array): void {
    const { files, counts, ranges } = this.#hits;
    const { isSource, textLengths, nameLengths, totals } = this.statistics;
    const isNames = measure === "names";
    const { start, end } = ranges[
      (this.#terms.get(term) as number) + (isNames ? this.#terms.size : 0)
    ] as HitRange;
    const { documents, words } = this.#factorsOf(term);
    const places = this.#places;
    const lengths = isNames ? nameLengths : textLengths;
    const average = (isNames ? totals.names : totals.text) / totals.documents;
    if (isNames || measure === "text") {
      const termWeight = weight * inverseFrequency((end - start) * documents, totals.documents);
      for (let hit = start; hit < end; hit++) {
        const file = files[hit] as number;
        (scores[places[file] as number] as number) +=
          termWeight * bm25(counts[hit] as number, (lengths[file] as number) / average);
      }
      return;
    }
    let sources = 0;
    let occurrences = 0;
    for (let hit = start; hit < end; hit++) {
      sources += isSource[files[hit] as number] as number;
      occurrences += (isSource[files[hit] as number] as number) * (counts[hit] as number);
    }
    const sourceAverage = totals.sourceText / totals.sources || average;
    const termWeight = weight * inverseFrequency(sources * documents, totals.sources);
    const isShare = measure === "share";
    for (let hit = start; hit < end; hit++) {
      const file = files[hit] as number;
      const count = counts[hit] as number;
      (scores[places[file] as number] as number) += isShare
        ? weight * Math.min(1, count / (occurrences * words + 2))
        : termWeight * density(count, (lengths[file] as number) / sourceAverage);
    }
  }

  /** Scores file by file, so that the chunk scores being summed stay in the processor's cache. */
  #scoreBestChunks(variant: number, bests: Float64Array): void {
    const { ranges, files } = this.#hits;
    const [termWeights, places, { chunkCounts }] = [
      this.#termWeightsOf(variant),
      this.#places,
      this.statistics,
    ];
    let scores = new Float64Array(0);
    for (const { start, end } of ranges.filter((_, term) => termWeights[term] !== 0)) {
      for (let hit = start; hit < end; hit++) {
        const file = files[hit] as number;
        if (bests[places[file] as number] !== 0) continue;
        const count = chunkCounts[file] as number;
        if (count > scores.length) scores = new Float64Array(count * 2);
        for (let chunk = 0; chunk < count; chunk++) scores[chunk] = 0;
        bests[places[file] as number] = this.#addToChunks(file, termWeights, scores);
      }
    }
  }

  /** Adds up the score of each chunk of an original file, and returns the best score. */
  #addToChunks(file: FileId, termWeights: Float64Array, scores: Float64Array): number {
    const { terms, starts, lastOf, earlier, chunks, weights } = this.#hits;
    let best = 0;
    for (let hit = (lastOf[file] as number) - 1; hit >= 0; hit = (earlier[hit] as number) - 1) {
      const termWeight = termWeights[terms[hit] as number] as number;
      if (termWeight === 0) continue;
      for (let posting = starts[hit] as number, end = starts[hit + 1] as number; posting < end; posting++) {
        const chunk = chunks[posting] as number;
        const score = (scores[chunk] as number) + termWeight * (weights[posting] as number);
        scores[chunk] = score;
        if (score > best) best = score;
      }
    }
    return best;
  }
}

/** Lists the files whose originals have a hit, and writes each one's index in that list to `places`. */
function placeMatches(originals: Int32Array, lastHits: Int32Array, places: Int32Array): Int32Array {
  const matched = new Int32Array(originals.length);
  let count = 0;
  for (let file = 0; file < originals.length; file++) {
    if (lastHits[originals[file] as number] === 0) continue;
    places[file] = count;
    matched[count++] = file;
  }
  return matched.subarray(0, count);
}
