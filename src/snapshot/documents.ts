import { groupBy } from "../core/collections.js";
import type { FileId } from "../core/files.js";
import { hash32 } from "../core/hash.js";

// A document is one distinct content under one grammar. Segments hold documents and no paths, so a copy, a rename
// and a commit that has the same bytes all use what is there.

/** Half of it is the start of the content's hash, and the grammar is mixed into the other half. */
export type DocumentKey = readonly [number, number];

export const NONE = -1;

export function documentKey(hash: string, grammar: string | undefined): DocumentKey {
  return [
    Number.parseInt(hash.slice(0, 8), 16) | 0,
    Number.parseInt(hash.slice(8, 16), 16) ^ hash32(grammar ?? ""),
  ];
}

/** The document of each of a snapshot's files. */
export class DocumentKeys {
  /** By file, the first file with the same document. Postings and vectors are looked up under that one. */
  readonly originals: Int32Array;
  /** The files that are not their own originals. */
  readonly copies: FileId[] = [];
  /** A hash table of the originals, each plus one. */
  readonly #slots: Int32Array;
  #copiesOf: Map<FileId, FileId[]> | undefined;

  /** `keys` has two numbers for each file. */
  constructor(readonly keys: Int32Array) {
    const count = keys.length / 2;
    const originals = new Int32Array(count);
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(count * 2 + 1)));
    [this.originals, this.#slots] = [originals, slots];
    for (let file = 0; file < count; file++) {
      const slot = this.#slotOf(keys[file * 2] as number, keys[file * 2 + 1] as number);
      if (slots[slot] === 0) slots[slot] = file + 1;
      else this.copies.push(file);
      originals[file] = (slots[slot] as number) - 1;
    }
  }

  at(file: FileId): DocumentKey {
    return [this.keys[file * 2] as number, this.keys[file * 2 + 1] as number];
  }

  /** In order, all the files that have the same documents as these originals. */
  withCopies(originals: readonly FileId[]): FileId[] {
    this.#copiesOf ??= groupBy(this.copies, (file) => this.originals[file] as number);
    const files = [...originals];
    for (const original of originals) for (const copy of this.#copiesOf.get(original) ?? []) files.push(copy);
    return files.sort((a, b) => a - b);
  }

  /** The first file with this key, or `NONE`. */
  find(low: number, high: number): FileId {
    return (this.#slots[this.#slotOf(low, high)] as number) - 1;
  }

  /** The same, when it is likely to be this file. That spares a look into the hash table, which is slow at its size. */
  findNear(likely: FileId, low: number, high: number): FileId {
    const { keys } = this;
    return likely !== NONE && keys[likely * 2] === low && keys[likely * 2 + 1] === high
      ? (this.originals[likely] as number)
      : this.find(low, high);
  }

  #slotOf(low: number, high: number): number {
    const { keys } = this;
    const slots = this.#slots;
    for (let slot = low & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const at = ((slots[slot] as number) - 1) * 2;
      if (at < 0 || (keys[at] === low && keys[at + 1] === high)) return slot;
    }
  }
}

/** What segments of postings and segments of vectors have in common. */
export interface KeyedSegment {
  /** Two numbers for each document. */
  readonly keys: Int32Array;
}

/** One segment, and by document the file that uses it, or `NONE`. */
export interface UsedSegment<Segment> {
  segment: Segment;
  files: Int32Array;
}

/** Which file used each of a segment's documents last. An edit leaves nearly all of them as they were. */
const lastUsers = new WeakMap<KeyedSegment, Int32Array>();

/** Where the documents of a snapshot's files are. Of several segments that have one, the last counts. */
export class DocumentMap<Segment extends KeyedSegment> {
  readonly used: UsedSegment<Segment>[];
  /** In order, one file for each document that no segment has. */
  readonly missing: FileId[] = [];
  /** By file: the segment's place plus one, and the document's place in it. */
  readonly #segmentOf: Int32Array;
  readonly #documentOf: Int32Array;

  constructor(
    readonly keys: DocumentKeys,
    readonly segments: readonly Segment[],
  ) {
    const { originals } = keys;
    const [segmentOf, documentOf] = [new Int32Array(originals.length), new Int32Array(originals.length)];
    [this.#segmentOf, this.#documentOf] = [segmentOf, documentOf];
    this.used = segments.map((segment) => ({
      segment,
      files: new Int32Array(segment.keys.length / 2).fill(NONE),
    }));
    for (let place = segments.length; place > 0; place--) {
      const { segment, files } = this.used[place - 1] as UsedSegment<Segment>;
      const [own, likely] = [segment.keys, lastUsers.get(segment) ?? files];
      lastUsers.set(segment, files);
      for (let document = 0; document < files.length; document++) {
        const file = keys.findNear(
          likely[document] as number,
          own[document * 2] as number,
          own[document * 2 + 1] as number,
        );
        if (file === NONE || segmentOf[file] !== 0) continue;
        files[document] = file;
        segmentOf[file] = place;
        documentOf[file] = document;
      }
    }
    for (let file = segmentOf.indexOf(0); file >= 0; file = segmentOf.indexOf(0, file + 1))
      if (originals[file] === file) this.missing.push(file);
  }

  locate(file: FileId): { segment: Segment; document: number } | undefined {
    const original = this.keys.originals[file] as number;
    const segment = this.segments[(this.#segmentOf[original] as number) - 1];
    return segment && { segment, document: this.#documentOf[original] as number };
  }
}

/** Where each of these runs starts when they lie end to end, and then where the last ends. */
export function startsOf(lengths: ArrayLike<number>): Int32Array {
  const starts = new Int32Array(lengths.length + 1);
  for (let at = 0; at < lengths.length; at++)
    starts[at + 1] = (starts[at] as number) + (lengths[at] as number);
  return starts;
}
