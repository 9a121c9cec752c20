import { type BlockFile, type BlockWriter, bytesOf, type RecordList } from "../../core/blocks.js";
import type { DocumentKey, KeyedSegment } from "../documents.js";
import { NONE, startsOf } from "../documents.js";
import { PROBE_SCALE, Probe, Vectors, widthOf } from "./codec.js";
import { aligned, Kernels } from "./kernels.js";
import { SKETCH_BYTES } from "./sketch.js";

/** Vectors can be compared only within one space. */
export interface Space {
  /** Names the provider, the model and all else that shapes its vectors. */
  embedder: string;
  dimensions: number;
}

/** One document's data in a segment, apart from its chunks' vectors. */
export interface VectorRow {
  key: DocumentKey;
  /** How many of the document's chunks have no vector. */
  missing: number;
  /** The mean of its chunks' vectors: its direction as a stored vector, and its length. */
  direction: Uint8Array;
  meanLength: number;
  /** One sketch for each chunk. */
  sketches: Uint8Array;
}

/** A document's vectors are stored in parts of this many, so that a search reads only the promising ones. */
export const PART_CHUNKS = 8;
/** A chunk whose sketch trails the best by more than this cosine is very seldom the nearest. */
const SKETCH_ERROR = 0.06;
/** Marks a part that has been read. It is below every score, and is still one of V8's small integers. */
const NO_SCORE = -(2 ** 30);

/** The vectors of some documents. Directions and sketches are loaded once, and vectors are read by offset. */
export class VectorSegment implements KeyedSegment {
  readonly keys: Int32Array;
  readonly dimensions: number;
  /** These columns are indexed by document. */
  readonly chunkStarts: Int32Array;
  readonly missing: Int32Array;
  readonly #meanLengths: Float64Array;
  /** Byte offsets in the kernels' memory. */
  readonly #directionsAt: number;
  readonly #sketchesAt: number;
  readonly #startsAt: number;
  readonly #partAt: number;
  readonly #resultsAt: number;
  #partBuffer: Uint8Array | undefined;
  #kernels: Kernels | undefined;
  #loadedProbe: Probe | undefined;
  #parts: { records: RecordList; starts: Int32Array } | undefined;

  constructor(readonly file: BlockFile) {
    const dimensions = file.json<number>("dimensions");
    this.dimensions = dimensions;
    this.keys = file.int32("keys");
    this.chunkStarts = file.int32("chunk starts");
    this.missing = file.int32("missing");
    this.#meanLengths = file.float64("mean lengths");
    this.#directionsAt = Probe.sizeFor(dimensions);
    this.#sketchesAt = aligned(this.#directionsAt + this.missing.length * widthOf(dimensions));
    this.#startsAt = this.#sketchesAt + (this.chunkStarts.at(-1) as number) * SKETCH_BYTES;
    this.#partAt = aligned(this.#startsAt + this.chunkStarts.byteLength);
    this.#resultsAt = aligned(this.#partAt + PART_CHUNKS * widthOf(dimensions));
  }

  /** The caller also adds every document's parts, in order, as the records `vectors`. */
  static writeColumns(writer: BlockWriter, dimensions: number, rows: readonly VectorRow[]): void {
    const counts = rows.map(({ sketches }) => sketches.length / SKETCH_BYTES);
    writer.addJson("dimensions", dimensions);
    writer.add("keys", Int32Array.from(rows.flatMap(({ key }) => key)));
    writer.add("chunk starts", startsOf(counts));
    writer.add("part starts", startsOf(counts.map((count) => Math.ceil(count / PART_CHUNKS))));
    writer.add(
      "sizes",
      Int32Array.from(counts, (count) => count + 1),
    );
    writer.add(
      "missing",
      Int32Array.from(rows, ({ missing }) => missing),
    );
    writer.add(
      "mean lengths",
      Float64Array.from(rows, ({ meanLength }) => meanLength),
    );
    writer.add("directions", Buffer.concat(rows.map(({ direction }) => direction)));
    writer.add("sketches", Buffer.concat(rows.map(({ sketches }) => sketches)));
  }

  /** Each document's share of the segment, measured as its number of chunks plus one. */
  get sizes(): Int32Array {
    return this.file.int32("sizes");
  }

  chunkCount(document: number): number {
    return (this.chunkStarts[document + 1] as number) - (this.chunkStarts[document] as number);
  }

  /** Reads all rows for a merge, without caching them. */
  rows(): VectorRow[] {
    const { keys, chunkStarts, file } = this;
    const [directions, sketches] = [file.readOnce("directions"), file.readOnce("sketches")];
    const [lengths, width] = [this.#meanLengths, widthOf(this.dimensions)];
    const sketchAt = (document: number): number => (chunkStarts[document] as number) * SKETCH_BYTES;
    return Array.from(this.missing, (missing, document) => ({
      key: [keys[document * 2] as number, keys[document * 2 + 1] as number],
      missing,
      direction: directions.subarray(document * width, (document + 1) * width),
      meanLength: lengths[document] as number,
      sketches: sketches.subarray(sketchAt(document), sketchAt(document + 1)),
    }));
  }

  partCount(document: number): number {
    return Math.ceil(this.chunkCount(document) / PART_CHUNKS);
  }

  /** Reads the vectors of one part of a document, with one read. */
  part(document: number, part: number): Vectors {
    return new Vectors(this.#readPart(document, part), this.dimensions);
  }

  /**
   * Scans every document that is in use and has a vector. For its file, it writes the cosine of the mean vector to
   * `wholes`, and a rough estimate of the best chunk's cosine to `estimates`.
   */
  scan(probe: Probe, files: Int32Array, wholes: Float32Array, estimates: Float32Array): void {
    const kernels = this.#load(probe);
    const [{ chunkStarts, missing, dimensions }, { total, scale }] = [this, probe.sketch.rough];
    const [directionsAt, startsAt, out] = [this.#directionsAt, this.#startsAt, this.#resultsAt];
    const [lengths, size] = [this.#meanLengths, missing.byteLength];
    kernels.cosines(
      directionsAt,
      directionsAt + files.length * widthOf(dimensions),
      dimensions,
      PROBE_SCALE,
      out,
    );
    kernels.roughBests(this.#sketchesAt, startsAt, startsAt + size, total, out + size);
    const [cosines, offsets] = [
      kernels.results(out, files.length),
      kernels.results(out + size, files.length),
    ];
    for (let document = 0; document < files.length; document++) {
      const file = files[document] as number;
      const count = (chunkStarts[document + 1] as number) - (chunkStarts[document] as number);
      if (file === NONE || (missing[document] as number) >= count) continue;
      const whole = cosines[document] as number;
      wholes[file] = whole;
      estimates[file] = whole * (lengths[document] as number) + (offsets[document] as number) * scale;
    }
  }

  /** Refines the estimate that `scan` made. `whole` is the cosine that `scan` wrote. */
  estimate(probe: Probe, document: number, whole: number): number {
    const { total, scale } = probe.sketch;
    const start = this.#sketchesAt + (this.chunkStarts[document] as number) * SKETCH_BYTES;
    const offset = this.#load(probe).best(start, start + this.chunkCount(document) * SKETCH_BYTES, total);
    return whole * (this.#meanLengths[document] as number) + offset * scale;
  }

  /** The cosine of a document's nearest chunk, among the `most` parts that are likeliest to hold that chunk. */
  bestCosine(probe: Probe, document: number, most: number): number {
    const { best } = this.#load(probe);
    const start = this.#sketchesAt + (this.chunkStarts[document] as number) * SKETCH_BYTES;
    const end = start + this.chunkCount(document) * SKETCH_BYTES;
    const scores: number[] = [];
    for (let at = start; at < end; at += PART_CHUNKS * SKETCH_BYTES)
      scores.push(best(at, Math.min(end, at + PART_CHUNKS * SKETCH_BYTES), probe.sketch.total));
    let part = indexOfLargest(scores);
    const least = (scores[part] as number) - SKETCH_ERROR / probe.sketch.scale;
    let cosine = Number.NEGATIVE_INFINITY;
    for (let left = most; left > 0 && (scores[part] as number) >= least; left--) {
      const cosines = this.#cosinesOfPart(probe, document, part);
      for (let at = 0; at < cosines.length; at++) cosine = Math.max(cosine, cosines[at] as number);
      scores[part] = NO_SCORE;
      part = indexOfLargest(scores);
    }
    return cosine;
  }

  /** The cosine of each of a document's chunks. */
  cosines(probe: Probe, document: number): Float32Array {
    const cosines = new Float32Array(this.chunkCount(document));
    for (let part = 0; part < this.partCount(document); part++)
      cosines.set(this.#cosinesOfPart(probe, document, part), part * PART_CHUNKS);
    return cosines;
  }

  /** Reads the part straight into the kernels' memory. The next call overwrites the result. */
  #cosinesOfPart(probe: Probe, document: number, part: number): Float32Array {
    const kernels = this.#load(probe);
    const { length } = this.#readPart(document, part, this.#partBuffer);
    kernels.cosines(this.#partAt, this.#partAt + length, this.dimensions, PROBE_SCALE, this.#resultsAt);
    return kernels.results(this.#resultsAt, length / widthOf(this.dimensions));
  }

  #readPart(document: number, part: number, into?: Uint8Array): Uint8Array {
    this.#parts ??= { records: this.file.records("vectors"), starts: this.file.int32("part starts") };
    return this.#parts.records.at((this.#parts.starts[document] as number) + part, into);
  }

  #load(probe: Probe): Kernels {
    if (!this.#kernels) {
      const kernels = new Kernels();
      const results = Math.max(this.missing.length * 2, PART_CHUNKS);
      const memory = kernels.reserve(this.#resultsAt + results * Float32Array.BYTES_PER_ELEMENT);
      this.#partBuffer = memory.subarray(this.#partAt);
      memory.set(bytesOf(this.chunkStarts), this.#startsAt);
      this.file.readOnce("directions", memory.subarray(this.#directionsAt));
      this.file.readOnce("sketches", memory.subarray(this.#sketchesAt));
      this.#kernels = kernels;
    }
    if (probe !== this.#loadedProbe) this.#kernels.reserve(0).set(probe.bytes);
    this.#loadedProbe = probe;
    return this.#kernels;
  }
}

/** The first of several equal values wins. */
function indexOfLargest(values: readonly number[]): number {
  let largest = 0;
  for (let at = 1; at < values.length; at++)
    if ((values[at] as number) > (values[largest] as number)) largest = at;
  return largest;
}
