import { required } from "../../core/collections.js";
import type { CorpusFile, FileId } from "../../core/files.js";
import { selectBest } from "../../core/numbers.js";
import { byPath } from "../../core/paths.js";
import { dot } from "../../models/model.js";
import type { DocumentMap } from "../documents.js";
import type { FileTable } from "../file-table.js";
import type { NearFile } from "../meaning.js";
import { Probe } from "./codec.js";
import type { VectorSegment } from "./vector-segment.js";

/** The trade-off between a search's speed and its recall. */
export interface Effort {
  /** The estimates select this many times the wanted number of files, and the exact vectors rank those. */
  surplus: number;
  /** The most parts that are read of one file. */
  parts: number;
  /** How many files are sampled to find the direction common to all vectors, which would blur the sketches. */
  samples: number;
}

export const EFFORTS = {
  quick: { surplus: 1.2, parts: 3, samples: 0 },
  /** For a transformer model, whose vectors share a common direction and whose queries are slow anyway. */
  thorough: { surplus: 4, parts: 12, samples: 64 },
} satisfies Record<string, Effort>;

/** The rough estimates select this many times as many files as the refined estimates keep. */
const ROUGH_SURPLUS = 4;

/** Finds the files nearest to one query. The result does not depend on how the files are split into segments. */
export class NearestSearch {
  readonly #probe: Probe;
  /** The cosine of each file's mean vector, by file id. */
  readonly #wholes: Float32Array;
  readonly #estimates: Float32Array;

  constructor(
    private readonly table: FileTable,
    private readonly documents: DocumentMap<VectorSegment>,
    query: Float32Array,
    private readonly effort: Effort = EFFORTS.quick,
  ) {
    this.#probe = new Probe(query, this.#withoutCommonDirection(query));
    this.#wholes = new Float32Array(table.files.length);
    this.#estimates = new Float32Array(table.files.length).fill(Number.NEGATIVE_INFINITY);
    for (const { segment, files } of documents.used)
      segment.scan(this.#probe, files, this.#wholes, this.#estimates);
    const { copies, originals } = documents.keys;
    for (const copy of copies) {
      this.#wholes[copy] = this.#wholes[originals[copy] as number] as number;
      this.#estimates[copy] = this.#estimates[originals[copy] as number] as number;
    }
  }

  #withoutCommonDirection(query: Float32Array): Float32Array {
    const [common, { length }] = [new Float32Array(query.length), this.table.files];
    for (let sample = 0; sample < this.effort.samples; sample++) {
      const found = this.documents.locate(Math.floor((sample * length) / this.effort.samples));
      if (found?.segment.chunkCount(found.document)) found.segment.part(found.document, 0).addTo(common, 0);
    }
    const share = dot(query, common) / (dot(common, common) || 1);
    return query.map((value, at) => value - share * (common[at] as number));
  }

  /** Yields the files in scope that have vectors, likeliest first, in rounds of growing size. */
  *rounds(scope: readonly CorpusFile[], limit: number): Generator<FileId[]> {
    const [isWanted, estimates] = [this.table.maskOf(scope), this.#estimates];
    const candidates = new Int32Array(scope.length);
    let count = 0;
    for (let file = 0; file < isWanted.length; file++)
      if (isWanted[file] === 1 && (estimates[file] as number) > Number.NEGATIVE_INFINITY)
        candidates[count++] = file;
    // The candidates before `taken` have been yielded, and those before `refined` have refined estimates.
    let refined = 0;
    for (
      let taken = 0, size = Math.ceil(limit * this.effort.surplus);
      taken < count;
      taken += size, size = taken
    ) {
      const likely = selectBest(candidates.subarray(refined, count), estimates, size * ROUGH_SURPLUS);
      // Sorting by file id makes the reads of the sketches roughly sequential.
      this.#refine(likely.sort());
      refined += likely.length;
      yield Array.from(selectBest(candidates.subarray(taken, refined), estimates, size).sort());
    }
  }

  #refine(files: Int32Array): void {
    for (let at = 0; at < files.length; at++) {
      const file = files[at] as FileId;
      const { segment, document } = this.#locate(file);
      this.#estimates[file] = segment.estimate(this.#probe, document, this.#wholes[file] as number);
    }
  }

  /** Computes a file's cosines. Returns undefined if `accepts` rejects all its chunks. */
  measure(file: FileId, accepts?: (chunk: number) => boolean): NearFile | undefined {
    const { segment, document } = this.#locate(file);
    const whole = this.#wholes[file] as number;
    let best = Number.NEGATIVE_INFINITY;
    // The sketches cannot tell which parts have a chunk that is accepted.
    if (accepts)
      for (const [chunk, cosine] of this.cosinesOf(file).entries())
        best = cosine > best && accepts(chunk) ? cosine : best;
    else if (segment.chunkCount(document) === 1) best = whole;
    else best = segment.bestCosine(this.#probe, document, this.effort.parts);
    return Number.isFinite(best) ? { file: this.table.at(file), best, whole } : undefined;
  }

  #locate(file: FileId): { segment: VectorSegment; document: number } {
    return required(this.documents.locate(file), "a file's vectors");
  }

  /** Returns the cosine of each chunk, or nothing for a file without vectors. */
  cosinesOf(file: FileId): Float32Array {
    const found = this.documents.locate(file);
    return found ? found.segment.cosines(this.#probe, found.document) : new Float32Array(0);
  }
}

/** Returns the `limit` nearest files, nearest first. */
export function nearestOf(files: NearFile[], limit: number): NearFile[] {
  return files.sort((a, b) => b.best - a.best || byPath(a.file, b.file)).slice(0, limit);
}
