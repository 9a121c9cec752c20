import { groupBy } from "../core/collections.js";
import type { FileId } from "../core/files.js";
import { hash32 } from "../core/hash.js";
import { changedPairs, countKept } from "../core/list-changes.js";

// A document is one distinct file content under one grammar. Segments hold documents and no paths, so copies, renamed
// files and commits with the same bytes all reuse the indexed document.

/** The first 64 bits of the content's hash, with the grammar mixed into the second half. */
export type DocumentKey = readonly [number, number];

export const NONE = -1;
/** With more changed files than this, rebuilding a map is quicker than updating the earlier one. */
const MAX_INCREMENTAL_CHANGES = 100;

export function documentKey(hash: string, grammar: string | undefined): DocumentKey {
  return [
    Number.parseInt(hash.slice(0, 8), 16) | 0,
    Number.parseInt(hash.slice(8, 16), 16) ^ hash32(grammar ?? ""),
  ];
}

/** The document of each of a snapshot's files. */
export class DocumentKeys {
  /**
   * Maps each file to its original: the first file with the same document. Postings and vectors are looked up under the
   * original.
   */
  readonly originals: Int32Array;
  /** The files that are not their own originals. */
  readonly copies: readonly FileId[];
  /** A hash table of the originals' ids plus one. An edited file's old slot remains, but no longer matches. */
  readonly #table: { slots: Int32Array; used: number };
  #copiesOf: Map<FileId, FileId[]> | undefined;

  /** `keys` has two numbers for each file. After edits that involve no copies, `earlier` shares its `originals`. */
  constructor(
    readonly keys: Int32Array,
    earlier?: DocumentKeys,
  ) {
    const count = keys.length / 2;
    const edited = earlier ? earlier.#plainEditsTo(keys) : undefined;
    if (earlier && edited) {
      [this.originals, this.copies, this.#copiesOf] = [earlier.originals, earlier.copies, earlier.#copiesOf];
      // A slot counts only if the file's key matches, so the earlier keys are not misled by the new ones.
      this.#table = earlier.#table;
      this.#table.used += edited.length;
      for (const file of edited) this.#table.slots[this.#slotOf(...this.at(file))] = file + 1;
      return;
    }
    const [originals, copies] = [new Int32Array(count), [] as FileId[]];
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(count * 2 + 1)));
    [this.originals, this.copies, this.#table] = [originals, copies, { slots, used: count }];
    for (let file = 0; file < count; file++) {
      const slot = this.#slotOf(keys[file * 2] as number, keys[file * 2 + 1] as number);
      if (slots[slot] === 0) slots[slot] = file + 1;
      else copies.push(file);
      originals[file] = (slots[slot] as number) - 1;
    }
  }

  at(file: FileId): DocumentKey {
    return [this.keys[file * 2] as number, this.keys[file * 2 + 1] as number];
  }

  copiesOf(original: FileId): readonly FileId[] {
    this.#copiesOf ??= groupBy(this.copies, (file) => this.originals[file] as number);
    return this.#copiesOf.get(original) ?? [];
  }

  /** Returns these originals and all their copies, sorted by id. */
  withCopies(originals: readonly FileId[]): FileId[] {
    const files = [...originals];
    for (const original of originals) for (const copy of this.copiesOf(original)) files.push(copy);
    return files.sort((a, b) => a - b);
  }

  /** The first file with this key, or `NONE`. */
  find(low: number, high: number): FileId {
    return (this.#table.slots[this.#slotOf(low, high)] as number) - 1;
  }

  /** Returns the files whose keys differ in `later`, if there are few and none of them has or gains a copy. */
  #plainEditsTo(later: Int32Array): FileId[] | undefined {
    if (later.length !== this.keys.length) return undefined;
    const edited = changedPairs(this.keys, later);
    if (
      edited.length > MAX_INCREMENTAL_CHANGES ||
      this.#table.used + edited.length > this.#table.slots.length * 0.6
    )
      return undefined;
    const isPlain = (file: FileId): boolean =>
      this.originals[file] === file &&
      this.copiesOf(file).length === 0 &&
      this.find(later[file * 2] as number, later[file * 2 + 1] as number) === NONE;
    const areDistinct = new Set(edited.map((file) => later[file * 2])).size === edited.length;
    return areDistinct && edited.every(isPlain) ? edited : undefined;
  }

  #slotOf(low: number, high: number): number {
    const { keys } = this;
    const { slots } = this.#table;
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

/** A segment, and for each of its documents the file that uses it, or `NONE`. */
export interface UsedSegment<Segment> {
  segment: Segment;
  files: Int32Array;
}

/** Locates the document of each file in the segments. If several segments have it, the last one is used. */
export class DocumentMap<Segment extends KeyedSegment> {
  readonly used: UsedSegment<Segment>[];
  /** The sorted originals whose documents are in no segment. */
  readonly missing: FileId[] = [];
  /** By file id: the segment's index plus one, and the document's index in that segment. */
  readonly #segmentOf: Uint16Array;
  readonly #documentOf: Int32Array;
  /** The entries of `used` that still share their `files` array with the earlier map. It is copied on write. */
  readonly #borrowed: Set<UsedSegment<Segment>>;

  /** If few files have changed since `earlier`, its entries for the unchanged leading segments are reused. */
  constructor(
    readonly keys: DocumentKeys,
    readonly segments: readonly Segment[],
    earlier?: DocumentMap<Segment>,
  ) {
    const { originals } = keys;
    const base = earlier?.keys.originals === originals ? earlier : undefined;
    const shared = base ? countKept(base.segments, segments) : 0;
    const changed = base ? [...changedPairs(base.keys.keys, keys.keys), ...base.#usersFrom(shared)] : [];
    const [kept, moved] = changed.length <= MAX_INCREMENTAL_CHANGES ? [shared, changed] : [0, []];
    this.#segmentOf = base && kept > 0 ? base.#segmentOf.slice() : new Uint16Array(originals.length);
    this.#documentOf = base && kept > 0 ? base.#documentOf.slice() : new Int32Array(originals.length);
    this.used = segments.map((segment, place) => ({
      segment,
      files: (place < kept && base?.used[place]?.files) || new Int32Array(segment.keys.length / 2).fill(NONE),
    }));
    this.#borrowed = new Set(this.used.slice(0, kept));
    for (const file of moved) this.#release(file, kept);
    for (let place = kept; place < segments.length; place++) {
      const own = (segments[place] as Segment).keys;
      for (let document = own.length / 2 - 1; document >= 0; document--) {
        const file = keys.find(own[document * 2] as number, own[document * 2 + 1] as number);
        if (file !== NONE) this.#assign(file, place, document);
      }
    }
    for (const file of moved) if (this.#segmentOf[file] === 0) this.#seek(file, kept);
    for (let file = this.#segmentOf.indexOf(0); file >= 0; file = this.#segmentOf.indexOf(0, file + 1))
      if (originals[file] === file) this.missing.push(file);
  }

  locate(file: FileId): { segment: Segment; document: number } | undefined {
    const original = this.keys.originals[file] as number;
    const segment = this.segments[(this.#segmentOf[original] as number) - 1];
    return segment && { segment, document: this.#documentOf[original] as number };
  }

  /** Lists the files that use the segment at this index or a later one. */
  #usersFrom(place: number): FileId[] {
    return this.used.slice(place).flatMap(({ files }) => [...files.filter((file) => file !== NONE)]);
  }

  /** Forgets where a file's document is. Only the first `count` segments' entries need clearing. */
  #release(file: FileId, count: number): void {
    const place = (this.#segmentOf[file] as number) - 1;
    if (place >= 0 && place < count) this.#setUser(place, this.#documentOf[file] as number, NONE);
    this.#segmentOf[file] = 0;
  }

  #assign(file: FileId, place: number, document: number): void {
    this.#release(file, place + 1);
    this.#setUser(place, document, file);
    this.#segmentOf[file] = place + 1;
    this.#documentOf[file] = document;
  }

  #setUser(place: number, document: number, file: FileId): void {
    const used = this.used[place] as UsedSegment<Segment>;
    if (this.#borrowed.size > 0 && this.#borrowed.delete(used)) used.files = used.files.slice();
    used.files[document] = file;
  }

  /** Looks for a file's document in the first `count` segments, as when an edit is undone. */
  #seek(file: FileId, count: number): void {
    const [low, high] = this.keys.at(file);
    for (let place = count - 1; place >= 0; place--) {
      const { keys } = this.segments[place] as Segment;
      for (let at = keys.indexOf(low); at >= 0; at = keys.indexOf(low, at + 1)) {
        if (at % 2 === 1 || keys[at + 1] !== high) continue;
        this.#assign(file, place, at / 2);
        return;
      }
    }
  }
}

/** Turns lengths into start offsets, with the total as the last entry. */
export function startsOf(lengths: ArrayLike<number>): Int32Array {
  const starts = new Int32Array(lengths.length + 1);
  for (let at = 0; at < lengths.length; at++)
    starts[at + 1] = (starts[at] as number) + (lengths[at] as number);
  return starts;
}
