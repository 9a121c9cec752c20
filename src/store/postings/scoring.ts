import { getOrCreate, maxOf } from "../../core/collections.js";
import { NumberList } from "../../core/numbers.js";
import type { TermMeasure, TermQuery } from "../../snapshot/corpus.js";
import { bm25, density, inverseFrequency } from "../../text/bm25.js";
import type { Lengths } from "./catalog.js";
import type { Hits, TermHits } from "./hits.js";
import type { Field } from "./term-ids.js";

/** The files that a search is over. A document is one distinct content. */
export interface Collection {
  /** By file. */
  slots: Int32Array;
  /** By slot: whether it is source code, and not a test, a document or data. */
  isSource: Uint8Array;
  lengths: Lengths;
  totals: Record<"documents" | "sources" | "chunks" | "text" | "sourceText" | "names", number>;
  spread?: Spread;
}

/** How many times more there are in a whole repository than in a sample of it. */
interface Factors {
  documents: number;
  words: number;
}

/** Of all the text, and of each term. */
export interface Spread extends Factors {
  terms: Map<string, Factors>;
}

const UNSAMPLED: Factors = { documents: 1, words: 1 };

/** Up to this many, each file's chunks are scored by themselves. */
const FEW_FILES = 16;

/** A score for every chunk of the index, all 0 between uses. It is too large to make for each reading. */
let sharedScores: WeakRef<Float64Array> | undefined;

/** Scores the postings of one query. Files go by their indexes, and each measure is taken when it is asked for. */
export class Matches {
  readonly matched: Int32Array;
  readonly rarity = new Map<string, number>();
  readonly definers = new Map<string, number[]>();
  /** By slot, the place in `matched` of its first file, plus one. */
  readonly #places: Int32Array;
  /** By a place in `matched`, those of the later files with the same content. */
  readonly #copies = new Map<number, number[]>();
  readonly #scores = new Map<string, Float64Array>();

  constructor(
    private readonly collection: Collection,
    private readonly hits: Hits,
    private readonly fields: Record<Field, ReadonlyMap<string, TermHits>>,
    private readonly readings: TermQuery["readings"],
  ) {
    this.#places = new Int32Array(collection.isSource.length);
    this.matched = this.#placeFiles();
    const firsts = hits.firsts.values;
    for (const [term, { start, end }] of fields.text) {
      const chunks = (firsts[end] as number) - (firsts[start] as number);
      this.rarity.set(term, inverseFrequency(chunks * this.#factorsOf(term).words, collection.totals.chunks));
    }
    for (const [name, { start, end }] of fields.definition) {
      const files: number[] = [];
      for (let hit = start; hit < end; hit++) {
        const place = this.#placeOf(hit);
        files.push(this.matched[place] as number);
        for (const copy of this.#copies.get(place) ?? []) files.push(this.matched[copy] as number);
      }
      this.definers.set(name, files);
    }
  }

  scores(reading: number, measure: TermMeasure): Float64Array {
    // A short query reads the same in most ways.
    const key = `${measure} ${[...(this.readings[reading] ?? [])].join(" ")}`;
    return getOrCreate(this.#scores, key, () => this.#score(reading, measure));
  }

  #score(reading: number, measure: TermMeasure): Float64Array {
    const scores = new Float64Array(this.matched.length);
    if (measure === "bestChunk") this.#scoreBestChunks(reading, scores);
    else {
      for (const [term, weight] of this.readings[reading] ?? []) {
        const found = this.fields[measure === "names" ? "name" : "text"].get(term);
        if (found) this.#scoreDocuments(measure, { ...found, ...this.#factorsOf(term) }, weight, scores);
      }
    }
    for (const [place, copies] of this.#copies)
      for (const copy of copies) scores[copy] = scores[place] as number;
    return scores;
  }

  chunksOf(file: number, reading: number): ArrayLike<number> {
    const { slots, lengths } = this.collection;
    const slot = slots[file] as number;
    let scores: Float64Array | undefined;
    for (const [term, weight] of this.#places[slot] ? (this.readings[reading] ?? []) : []) {
      const found = this.fields.text.get(term);
      const hit = found && this.hits.find(found, slot);
      if (hit === undefined) continue;
      scores ??= new Float64Array(lengths.chunkCount(slot));
      this.#scoreChunks(hit, weight * (this.rarity.get(term) as number), scores, 0);
    }
    return scores ?? [];
  }

  #placeFiles(): Int32Array {
    const [places, { slots }, matched] = [this.#places, this.collection, new NumberList()];
    const hitSlots = this.hits.slots.filled;
    for (let hit = 0; hit < hitSlots.length; hit++) places[hitSlots[hit] as number] = -1;
    for (let file = 0; file < slots.length; file++) {
      const place = places[slots[file] as number] as number;
      if (place === 0) continue;
      if (place > 0) getOrCreate(this.#copies, place - 1, () => []).push(matched.length);
      matched.push(file);
      if (place < 0) places[slots[file] as number] = matched.length;
    }
    return matched.filled;
  }

  #factorsOf(term: string): Factors {
    return this.collection.spread?.terms.get(term) ?? UNSAMPLED;
  }

  #placeOf(hit: number): number {
    return (this.#places[this.hits.slots.values[hit] as number] as number) - 1;
  }

  #scoreDocuments(
    measure: TermMeasure,
    { start, end, documents, words }: TermHits & Factors,
    weight: number,
    scores: Float64Array,
  ): void {
    const { isSource, lengths, totals } = this.collection;
    const [slots, counts] = [this.hits.slots.values, this.hits.totals.values];
    let [inSource, occurrences] = [0, 0];
    for (let hit = start; hit < end; hit++) {
      inSource += isSource[slots[hit] as number] as number;
      occurrences += (isSource[slots[hit] as number] as number) * (counts[hit] as number);
    }
    const sizes = (measure === "names" ? lengths.names : lengths.texts).values;
    const average = (measure === "names" ? totals.names : totals.text) / totals.documents;
    const sourceAverage = totals.sourceText / totals.sources || average;
    const amongAll = weight * inverseFrequency((end - start) * documents, totals.documents);
    const amongSources = weight * inverseFrequency(inSource * documents, totals.sources);
    for (let hit = start; hit < end; hit++) {
      const count = counts[hit] as number;
      const size = sizes[slots[hit] as number] as number;
      let score: number;
      if (measure === "share") score = weight * Math.min(1, count / (occurrences * words + 2));
      else if (measure === "density") score = amongSources * density(count, size / sourceAverage);
      else score = amongAll * bm25(count, size / average);
      (scores[this.#placeOf(hit)] as number) += score;
    }
  }

  #scoreBestChunks(reading: number, bests: Float64Array): void {
    if (bests.length <= FEW_FILES) {
      for (const [place, file] of this.matched.entries()) bests[place] = maxOf(this.chunksOf(file, reading));
      return;
    }
    const { lengths } = this.collection;
    let scores = sharedScores?.deref();
    if (!scores || scores.length < lengths.chunks.length)
      scores = new Float64Array(lengths.chunks.values.length);
    sharedScores = new WeakRef(scores);
    const [slots, firsts, chunks] = [
      this.hits.slots.values,
      this.hits.firsts.values,
      this.hits.chunks.values,
    ];
    const offsets = lengths.firstChunks.values;
    const scored: TermHits[] = [];
    for (const [term, weight] of this.readings[reading] ?? []) {
      const found = this.fields.text.get(term);
      if (!found) continue;
      scored.push(found);
      const worth = weight * (this.rarity.get(term) as number);
      for (let hit = found.start; hit < found.end; hit++)
        this.#scoreChunks(hit, worth, scores, offsets[slots[hit] as number] as number);
    }
    for (const { start, end } of scored) {
      for (let hit = start; hit < end; hit++) {
        const offset = offsets[slots[hit] as number] as number;
        const place = this.#placeOf(hit);
        for (let posting = firsts[hit] as number; posting < (firsts[hit + 1] as number); posting++) {
          const at = offset + (chunks[posting] as number);
          if ((scores[at] as number) > (bests[place] as number)) bests[place] = scores[at] as number;
          scores[at] = 0;
        }
      }
    }
  }

  /** Adds what a hit gives each of its chunks, whose scores start at `offset`. */
  #scoreChunks(hit: number, worth: number, scores: Float64Array, offset: number): void {
    const { hits } = this;
    const { lengths, totals } = this.collection;
    const first = lengths.firstChunks.values[hits.slots.values[hit] as number] as number;
    const scale = totals.chunks / totals.text;
    const end = hits.firsts.values[hit + 1] as number;
    for (let posting = hits.firsts.values[hit] as number; posting < end; posting++) {
      const chunk = hits.chunks.values[posting] as number;
      const length = (lengths.chunks.values[first + chunk] as number) * scale;
      (scores[offset + chunk] as number) += worth * bm25(hits.counts.values[posting] as number, length);
    }
  }
}
