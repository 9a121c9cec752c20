import { NumberList } from "../../core/numbers.js";
import { type Contents, Mirror, type MirroredRow } from "../mirror.js";

interface Row extends MirroredRow {
  nameLength: number;
  chunkLengths: Uint8Array;
  problem: string | null;
}

/** The lengths of the indexed contents, in terms, by slot. */
export class Lengths implements Contents<Row> {
  readonly names = new NumberList();
  readonly texts = new NumberList();
  /** Of all chunks, end to end. A slot's are from its `firstChunks` to the next slot's. */
  readonly chunks = new NumberList();
  readonly firstChunks = new NumberList();
  /** Why a slot's outline may lack symbols. */
  readonly problems = new Map<number, string>();

  constructor() {
    for (const list of [this.names, this.texts, this.firstChunks, this.firstChunks]) list.push(0);
  }

  add(rows: readonly Row[]): void {
    for (const { nameLength, chunkLengths, problem } of rows) {
      if (problem !== null) this.problems.set(this.names.length, problem);
      const { chunks } = this;
      const [start, end] = [chunks.length, chunks.length + chunkLengths.length / 4];
      chunks.reserve(end - start);
      new Uint8Array(chunks.values.buffer).set(chunkLengths, start * 4);
      chunks.length = end;
      let total = 0;
      for (let at = start; at < end; at++) total += chunks.values[at] as number;
      this.names.push(nameLength);
      this.texts.push(total);
      this.firstChunks.push(end);
    }
  }

  chunkCount(slot: number): number {
    const { values } = this.firstChunks;
    return (values[slot + 1] as number) - (values[slot] as number);
  }
}

/** What the search index holds. */
export type Catalog = Mirror<Row, Lengths>;

export function createCatalog(): Catalog {
  const columns = ["name_length AS nameLength", "chunk_lengths AS chunkLengths", "problem"];
  return new Mirror({ table: "contents", columns }, () => new Lengths());
}
