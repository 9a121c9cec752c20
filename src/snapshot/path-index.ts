import { LRUCache } from "lru-cache";
import type { BlockFile, BlockWriter } from "../core/blocks.js";
import { getOrCreate } from "../core/collections.js";
import type { FileId } from "../core/files.js";
import { hash32 } from "../core/hash.js";
import { lowerBound, NumberList } from "../core/numbers.js";

/** A column with one number for each file, computed from its path alone. */
export interface PathColumn {
  readonly kind: "column";
  readonly name: string;
  valueFor(path: string): number;
}

/** An inverted index from keys to files, where the keys are computed from the path alone. */
export interface PathPostings {
  readonly kind: "postings";
  readonly name: string;
  keysOf(path: string): readonly string[];
}

type PathField = PathColumn | PathPostings;

/** Every field, by name. A stored index may have any of them. */
const FIELDS = new Map<string, PathField>();

/** Declares a column. Call it once, at the top of the module that reads the column. */
export function pathColumn(name: string, valueFor: (path: string) => number): PathColumn {
  return declare({ kind: "column", name, valueFor });
}

/** Declares postings. Call it once, at the top of the module that reads them. */
export function pathPostings(name: string, keysOf: (path: string) => readonly string[]): PathPostings {
  return declare({ kind: "postings", name, keysOf });
}

function declare<Field extends PathField>(field: Field): Field {
  FIELDS.set(field.name, field);
  return field;
}

/** The memos are bounded, because some of their keys come from requests, such as patterns. */
const MAX_MEMOS = 32;

/**
 * Holds everything that is derived from a snapshot's paths. Snapshots with the same paths share one index, so an edit
 * costs nothing here. Each field is computed once, stored, and updated when files are added or removed.
 */
export class PathIndex {
  /** Whether a field has been computed that the stored index lacks. */
  isUnsaved = false;
  /** A column is stored as its values. Postings are stored as the sorted key hashes, followed by their files. */
  readonly #fields = new Map<PathField, Int32Array>();
  readonly #memos = new LRUCache<string, { value: unknown }>({ max: MAX_MEMOS });

  /** `paths` are sorted. */
  constructor(
    readonly paths: readonly string[],
    private readonly stored?: BlockFile,
    /** The paths that the previous index had and this one lacks. */
    readonly removed: readonly string[] = [],
  ) {}

  /** Opens a stored index for these paths. If they are the stored ones, no second copy of them is made. */
  static read(file: BlockFile, paths: readonly string[]): PathIndex {
    const text = file.text("paths");
    if (text === paths.join("\0")) return new PathIndex(paths, file);
    return new PathIndex(text === "" ? [] : text.split("\0"), file).next(paths);
  }

  write(writer: BlockWriter): void {
    writer.add("paths", this.paths.join("\0"));
    for (const [{ name }, data] of this.#computed()) writer.add(`field ${name}`, data);
    this.isUnsaved = false;
  }

  /** Returns a column's values, by file id. */
  column(field: PathColumn): Int32Array {
    return this.#dataOf(field);
  }

  /**
   * Returns the sorted files that have a key, each once for every occurrence. Keys are hashed, so a collision can add a
   * file that lacks the key.
   */
  filesWith(field: PathPostings, key: string): Int32Array {
    const data = this.#dataOf(field);
    const [count, hash] = [data.length / 2, hash32(key) | 0];
    const start = lowerBound(data.subarray(0, count), hash);
    let end = start;
    while (end < count && data[end] === hash) end++;
    return data.subarray(count + start, count + end);
  }

  /** Like `filesWith`, but without duplicates or hash collisions. */
  find(field: PathPostings, key: string): FileId[] {
    return [...new Set(this.filesWith(field, key))].filter((id) =>
      field.keysOf(this.paths[id] as string).includes(key),
    );
  }

  /** Remembers a value that depends only on the paths and on what `key` names. It is not stored. */
  memo<T>(key: string, compute: () => T): T {
    const known = this.#memos.get(key) ?? { value: compute() };
    this.#memos.set(key, known);
    return known.value as T;
  }

  /** Computes the fields that no query has needed yet, one for each step. */
  *complete(): Generator<undefined> {
    for (const field of FIELDS.values()) {
      if (this.#fields.has(field) || this.stored?.has(`field ${field.name}`)) continue;
      this.#dataOf(field);
      yield;
    }
  }

  /** Returns the index for a new list of paths. Only the added paths are analysed. */
  next(paths: readonly string[]): PathIndex {
    const own = this.paths;
    if (paths.length === own.length && paths.every((path, id) => path === own[id])) return this;
    const newIds = new Int32Array(own.length).fill(-1);
    const added: FileId[] = [];
    for (let from = 0, to = 0; to < paths.length; ) {
      if (own[from] === paths[to]) newIds[from++] = to++;
      else if (from < own.length && (own[from] as string) < (paths[to] as string)) from++;
      else added.push(to++);
    }
    const next = new PathIndex(
      paths,
      undefined,
      own.filter((_, id) => newIds[id] === -1),
    );
    for (const [field, data] of this.#computed()) next.#build(field, added, { data, newIds });
    return next;
  }

  *#computed(): Generator<[PathField, Int32Array]> {
    for (const field of FIELDS.values())
      if (this.#fields.has(field) || this.stored?.has(`field ${field.name}`))
        yield [field, this.#dataOf(field)];
  }

  #dataOf(field: PathField): Int32Array {
    const block = `field ${field.name}`;
    return (
      this.#fields.get(field) ??
      getOrCreate(this.#fields, field, () =>
        this.stored?.has(block)
          ? this.stored.int32(block)
          : this.#build(field, [...this.paths.keys()], NOTHING),
      )
    );
  }

  #build(field: PathField, added: readonly FileId[], earlier: Earlier): Int32Array {
    const data =
      field.kind === "column"
        ? buildColumn(field, this.paths, added, earlier)
        : buildPostings(field, this.paths, added, earlier);
    this.#fields.set(field, data);
    this.isUnsaved = true;
    return data;
  }
}

/** A field's data for earlier paths, and the id that each of those has now, or -1. */
interface Earlier {
  data: Int32Array;
  newIds: Int32Array;
}

const NOTHING: Earlier = { data: new Int32Array(0), newIds: new Int32Array(0) };

function buildColumn(
  field: PathColumn,
  paths: readonly string[],
  added: readonly FileId[],
  { data, newIds }: Earlier,
): Int32Array {
  const values = new Int32Array(paths.length);
  for (let id = 0; id < newIds.length; id++)
    if ((newIds[id] as number) >= 0) values[newIds[id] as number] = data[id] as number;
  for (const id of added) values[id] = field.valueFor(paths[id] as string);
  return values;
}

function buildPostings(
  field: PathPostings,
  paths: readonly string[],
  added: readonly FileId[],
  { data, newIds }: Earlier,
): Int32Array {
  // Each pair reads as one 64-bit number with the hash in its high half, so that the native sort orders them.
  const list = new NumberList();
  for (const id of added) {
    for (const key of field.keysOf(paths[id] as string)) {
      list.push(id);
      list.push(hash32(key));
    }
  }
  const fresh = list.filled;
  new BigInt64Array(fresh.buffer, 0, fresh.length / 2).sort();

  const earlierCount = data.length / 2;
  let count = fresh.length / 2;
  for (let at = earlierCount; at < data.length; at++)
    if ((newIds[data[at] as number] as number) >= 0) count++;
  const merged = new Int32Array(count * 2);
  for (let to = 0, from = 0, next = 0; to < count; to++) {
    while (from < earlierCount && (newIds[data[earlierCount + from] as number] as number) < 0) from++;
    const hash = from < earlierCount ? (data[from] as number) : 0;
    const id = from < earlierCount ? (newIds[data[earlierCount + from] as number] as number) : -1;
    const freshHash = next < fresh.length ? (fresh[next + 1] as number) : 0;
    const takesFresh =
      next < fresh.length &&
      (id < 0 || freshHash < hash || (freshHash === hash && (fresh[next] as number) < id));
    merged[to] = takesFresh ? freshHash : hash;
    merged[count + to] = takesFresh ? (fresh[next] as number) : id;
    if (takesFresh) next += 2;
    else from++;
  }
  return merged;
}
