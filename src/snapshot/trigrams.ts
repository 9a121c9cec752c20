import type { BlockFile, BlockWriter } from "../core/blocks.js";
import { WIDTHS } from "../text/trigram-filter.js";

// A document's filter has a bit for each of its trigrams (text/trigram-filter.ts). A segment stores the filters of
// one width side by side, as the columns of a matrix. A row then says which documents have one trigram, and a
// search reads only those rows.

/** Rows are stored in records of about this size. */
const RECORD_BYTES = 2048;

export const FILTER_WIDTHS = Array.from(
  { length: WIDTHS.most - WIDTHS.least + 1 },
  (_, at) => WIDTHS.least + at,
);

/** The filters of one width in one segment. */
export class TrigramMatrix {
  readonly rowBytes: number;
  readonly #rowsPerRecord: number;

  /** `documents` has the document of each column. */
  constructor(
    readonly width: number,
    readonly documents: Int32Array,
  ) {
    this.rowBytes = Math.ceil(documents.length / 8);
    this.#rowsPerRecord = Math.ceil(RECORD_BYTES / (this.rowBytes || 1));
  }

  static read(file: BlockFile, width: number): TrigramMatrix {
    return new TrigramMatrix(width, file.int32(`trigram documents ${width}`));
  }

  emptyBits(): Uint8Array {
    return new Uint8Array(this.rowBytes * 2 ** this.width);
  }

  /** Visits each set bit in bytes `start` up to `end` of `source`, by its offset from the first of them. */
  static forEachBit(source: Uint8Array, start: number, end: number, visit: (bit: number) => void): void {
    for (let at = start; at < end; at++)
      for (let rest = source[at] as number; rest !== 0; rest &= rest - 1)
        visit((at - start) * 8 + 31 - Math.clz32(rest & -rest));
  }

  set(bits: Uint8Array, row: number, column: number): void {
    (bits[row * this.rowBytes + (column >>> 3)] as number) |= 1 << (column & 7);
  }

  write(writer: BlockWriter, bits: Uint8Array): void {
    writer.add(`trigram documents ${this.width}`, this.documents);
    const records = writer.startRecords(`trigrams ${this.width}`);
    const size = this.#rowsPerRecord * this.rowBytes;
    for (let at = 0; at < bits.length; at += size) records.add(bits.subarray(at, at + size));
    records.end();
  }

  /** Visits every set bit, and yields now and then so that the caller can pause. */
  *forEachStored(file: BlockFile, visit: (row: number, column: number) => void): Generator<undefined> {
    const records = file.records(`trigrams ${this.width}`);
    let row = 0;
    const visitColumn = (column: number): void => visit(row, column);
    for (let record = 0; record < records.length; record++) {
      const bits = records.at(record);
      for (let at = 0; at < bits.length; at += this.rowBytes, row++)
        TrigramMatrix.forEachBit(bits, at, at + this.rowBytes, visitColumn);
      if (record % 16 === 0) yield;
    }
  }

  /** Visits the documents whose filters have all of these hashes. */
  forEachMatch(file: BlockFile, hashes: readonly number[], visit: (document: number) => void): void {
    if (this.rowBytes === 0) return;
    const records = file.records(`trigrams ${this.width}`);
    const left = new Uint8Array(this.rowBytes).fill(255);
    for (const hash of hashes) {
      const row = hash % 2 ** this.width;
      const bits = records.at(Math.floor(row / this.#rowsPerRecord));
      const start = (row % this.#rowsPerRecord) * this.rowBytes;
      let any = 0;
      for (let at = 0; at < left.length; at++) any |= (left[at] as number) &= bits[start + at] as number;
      if (any === 0) return;
    }
    TrigramMatrix.forEachBit(left, 0, left.length, (column) => {
      if (column < this.documents.length) visit(this.documents[column] as number);
    });
  }
}
