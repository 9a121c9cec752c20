import type { BlockFile, BlockWriter, RecordList } from "../core/blocks.js";
import { sum } from "../core/collections.js";
import type { DocumentKey, KeyedSegment } from "./documents.js";
import { startsOf } from "./documents.js";
import { PostingsReader } from "./postings/format.js";

/** One document's values in a segment's columns. */
export interface DocumentRow {
  key: DocumentKey;
  /** The number of terms in each chunk. */
  chunkLengths: ArrayLike<number> & Iterable<number>;
  /** The number of terms in the names that the document defines. */
  nameLength: number;
  postingCount: number;
  /** Why the document's outline may lack symbols. */
  problem: string | null;
}

/** An immutable set of documents with their postings, trigram filters and features. */
export class Segment implements KeyedSegment {
  readonly keys: Int32Array;
  #postings: PostingsReader | undefined;
  #features: RecordList | undefined;
  #problems: ReadonlyMap<number, string> | undefined;

  constructor(readonly file: BlockFile) {
    this.keys = file.int32("keys");
  }

  static writeColumns(writer: BlockWriter, rows: readonly DocumentRow[]): void {
    const chunkStarts = startsOf(rows.map(({ chunkLengths }) => chunkLengths.length));
    const chunkLengths = new Int32Array(chunkStarts.at(-1) as number);
    for (const [document, row] of rows.entries()) chunkLengths.set(row.chunkLengths, chunkStarts[document]);
    writer.add("keys", Int32Array.from(rows.flatMap(({ key }) => key)));
    writer.add("chunk starts", chunkStarts);
    writer.add("chunk lengths", chunkLengths);
    writer.add(
      "text lengths",
      Int32Array.from(rows, (row) => sum(row.chunkLengths, Number)),
    );
    writer.add(
      "name lengths",
      Int32Array.from(rows, ({ nameLength }) => nameLength),
    );
    writer.add(
      "sizes",
      Int32Array.from(rows, ({ postingCount }) => postingCount + 1),
    );
    writer.addJson(
      "problems",
      rows.flatMap(({ problem }, document) => (problem ? [[document, problem]] : [])),
    );
  }

  /** By document, where its chunks start in `chunkLengths`. */
  get chunkStarts(): Int32Array {
    return this.file.int32("chunk starts");
  }

  chunkCount(document: number): number {
    const { chunkStarts } = this;
    return (chunkStarts[document + 1] as number) - (chunkStarts[document] as number);
  }

  get chunkLengths(): Int32Array {
    return this.file.int32("chunk lengths");
  }

  get textLengths(): Int32Array {
    return this.file.int32("text lengths");
  }

  get nameLengths(): Int32Array {
    return this.file.int32("name lengths");
  }

  /** Each document's share of the segment, measured as its number of postings plus one. */
  get sizes(): Int32Array {
    return this.file.int32("sizes");
  }

  get problems(): ReadonlyMap<number, string> {
    this.#problems ??= new Map(this.file.json<[number, string][]>("problems"));
    return this.#problems;
  }

  get postings(): PostingsReader {
    this.#postings ??= new PostingsReader(this.file);
    return this.#postings;
  }

  featuresOf(document: number): Uint8Array {
    this.#features ??= this.file.records("features");
    return this.#features.at(document);
  }

  rowOf(document: number): DocumentRow {
    const { keys, chunkStarts } = this;
    return {
      key: [keys[document * 2] as number, keys[document * 2 + 1] as number],
      chunkLengths: this.chunkLengths.subarray(chunkStarts[document], chunkStarts[document + 1]),
      nameLength: this.nameLengths[document] as number,
      postingCount: (this.sizes[document] as number) - 1,
      problem: this.problems.get(document) ?? null,
    };
  }
}
