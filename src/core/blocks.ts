import { crc32 } from "node:zlib";
import { getOrCreate, required } from "./collections.js";

// Every index file has the same layout: named blocks, a JSON directory of the blocks, and the directory's
// length and checksum. A block is read whole, whereas a record list is read one record at a time.

/** A file on disk, or bytes in memory. */
export interface ByteSource {
  /** The file's path, for errors. */
  readonly name: string;
  readonly size: number;
  /**
   * The result is aligned to eight bytes if `offset` is. It is shorter than
   * `length` if the source ends first.
   */
  read(offset: number, length: number, into?: Uint8Array): Uint8Array;
  /** Starts to fetch bytes that are about to be read, so that the disk works on many reads at once. */
  prefetch?(offset: number, length: number): void;
}

/** Room on disk for what would not fit in memory. It lasts only as long as this object. */
export interface Scratch extends Pick<ByteSource, "read"> {
  /** Gives the offset. */
  append(bytes: Uint8Array): number;
}

interface Directory {
  /** Identifies the code that wrote the file. */
  version: string;
  blocks: Record<string, [offset: number, length: number, checksum: number]>;
}

/**
 * Thrown when stored bytes fail their checksum. The service then deletes the file and retries the request.
 */
export class DamagedIndexError extends Error {
  constructor(readonly file: string) {
    super(`${file} is damaged.`);
  }
}

const TRAILER_BYTES = 8;
const PADDING = new Uint8Array(8);
/** A record list's table has an offset from the list's start, a length and a checksum for each record. */
const RECORD_FIELDS = 3;

export function bytesOf(data: ArrayBufferView): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** Writes one block file from start to end. */
export class BlockWriter {
  readonly #blocks: Directory["blocks"] = {};
  #size = 0;

  /** `sink` must not keep the bytes after it returns, because the buffer may be reused. */
  constructor(
    private readonly version: string,
    private readonly sink: (bytes: Uint8Array) => void,
  ) {}

  add(name: string, data: ArrayBufferView | string): void {
    const bytes = typeof data === "string" ? Buffer.from(data) : bytesOf(data);
    this.#blocks[name] = [this.#append(bytes), bytes.length, crc32(bytes)];
  }

  addJson(name: string, value: unknown): void {
    this.add(name, JSON.stringify(value));
  }

  /** Starts a record list. Nothing else may be added before `end` is called. */
  startRecords(name: string): { add(record: ArrayBufferView): void; end(): void } {
    const start = this.#size;
    const table: number[] = [];
    return {
      add: (record): void => {
        const bytes = bytesOf(record);
        table.push((this.#append(bytes) - start) / PADDING.length, bytes.length, crc32(bytes));
      },
      end: (): void => {
        this.#blocks[`${name} start`] = [start, 0, 0];
        this.add(`${name} records`, Uint32Array.from(table));
      },
    };
  }

  addRecords(name: string, records: Iterable<ArrayBufferView>): void {
    const list = this.startRecords(name);
    for (const record of records) list.add(record);
    list.end();
  }

  finish(): void {
    const directory = Buffer.from(JSON.stringify({ version: this.version, blocks: this.#blocks }));
    this.sink(directory);
    this.sink(bytesOf(Uint32Array.of(directory.length, crc32(directory))));
  }

  /** Pads to eight bytes, so that any typed array can view a block in place. Returns the offset. */
  #append(bytes: Uint8Array): number {
    const offset = this.#size;
    const padding = -bytes.length & (PADDING.length - 1);
    if (bytes.length > 0) this.sink(bytes);
    if (padding > 0) this.sink(PADDING.subarray(0, padding));
    this.#size += bytes.length + padding;
    return offset;
  }
}

/** Reads a block file. All returned data has passed its checksum, and callers must not modify it. */
export class BlockFile {
  readonly version: string;
  readonly #blocks: Directory["blocks"];
  readonly #loaded = new Map<string, Uint8Array>();
  readonly #int32Views = new Map<string, Int32Array>();

  constructor(readonly source: ByteSource) {
    const end = source.size - TRAILER_BYTES;
    if (end < 0) throw new DamagedIndexError(source.name);
    const trailer = Buffer.from(source.read(end, TRAILER_BYTES));
    const length = trailer.length === TRAILER_BYTES ? trailer.readUInt32LE(0) : 0;
    if (length === 0 || length > end) throw new DamagedIndexError(source.name);
    const directory = this.#read(end - length, length, trailer.readUInt32LE(4));
    ({ version: this.version, blocks: this.#blocks } = JSON.parse(textOf(directory)) as Directory);
  }

  has(name: string): boolean {
    return Object.hasOwn(this.#blocks, name);
  }

  /** Reads a block and caches it for the lifetime of this object. */
  bytes(name: string): Uint8Array {
    return this.#loaded.get(name) ?? getOrCreate(this.#loaded, name, () => this.readOnce(name));
  }

  /** Reads a block without caching it, optionally into the start of `into`. */
  readOnce(name: string, into?: Uint8Array): Uint8Array {
    return this.#read(...required(this.#blocks[name], `the block ${name}`), into);
  }

  int32(name: string): Int32Array {
    return this.#int32Views.get(name) ?? getOrCreate(this.#int32Views, name, () => int32Of(this.bytes(name)));
  }

  uint32(name: string): Uint32Array {
    const { buffer, byteOffset, length } = this.bytes(name);
    return new Uint32Array(buffer, byteOffset, length / 4);
  }

  float64(name: string): Float64Array {
    const { buffer, byteOffset, length } = this.bytes(name);
    return new Float64Array(buffer, byteOffset, length / 8);
  }

  text(name: string): string {
    return textOf(this.readOnce(name));
  }

  json<T>(name: string): T {
    return JSON.parse(this.text(name)) as T;
  }

  records(name: string): RecordList {
    const table = this.uint32(`${name} records`);
    const [start] = required(this.#blocks[`${name} start`], `the records ${name}`);
    const offsetOf = (index: number): number =>
      start + (table[index * RECORD_FIELDS] as number) * PADDING.length;
    const lengthOf = (index: number): number => table[index * RECORD_FIELDS + 1] as number;
    return {
      length: table.length / RECORD_FIELDS,
      at: (index, into) =>
        this.#read(offsetOf(index), lengthOf(index), table[index * RECORD_FIELDS + 2] as number, into),
      prefetch: (index) => this.source.prefetch?.(offsetOf(index), lengthOf(index)),
    };
  }

  /** Reads every block and record, and throws if any is damaged. */
  verify(): void {
    for (const name of Object.keys(this.#blocks)) {
      this.readOnce(name);
      const list = name.endsWith(" records") ? this.records(name.slice(0, -" records".length)) : undefined;
      for (let index = 0; list && index < list.length; index++) list.at(index);
    }
  }

  #read(offset: number, length: number, checksum: number, into?: Uint8Array): Uint8Array {
    if (length === 0) return PADDING.subarray(0, 0);
    const bytes = this.source.read(offset, length, into);
    if (bytes.length !== length || crc32(bytes) !== checksum) throw new DamagedIndexError(this.source.name);
    return bytes;
  }
}

export interface RecordList {
  readonly length: number;
  /** Reads a record from the source on every call. */
  at(index: number, into?: Uint8Array): Uint8Array;
  prefetch(index: number): void;
}

export function int32Of({ buffer, byteOffset, length }: Uint8Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length / 4);
}

export function textOf({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString();
}

export function memorySource(bytes: Uint8Array, name = "An index in memory"): ByteSource {
  return {
    name,
    size: bytes.length,
    read(offset, length, into): Uint8Array {
      const part = bytes.subarray(offset, offset + length);
      into?.set(part);
      return part;
    },
  };
}

/** Builds a block file in memory, for a first answer or for the team index's candidates. */
export function blocksInMemory(fill: (writer: BlockWriter) => void): BlockFile {
  const parts: Uint8Array[] = [];
  const writer = new BlockWriter("", (bytes) => parts.push(new Uint8Array(bytes)));
  fill(writer);
  writer.finish();
  return new BlockFile(memorySource(Buffer.concat(parts)));
}
