import { randomUUID } from "node:crypto";
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import {
  BlockFile,
  BlockWriter,
  type ByteSource,
  DamagedIndexError,
  memorySource,
  type Scratch,
} from "../core/blocks.js";
import { sum } from "../core/collections.js";
import { codeOf, isMissingFile, messageOf } from "../core/errors.js";
import { prefetch } from "./prefetch.js";
import { StorageError } from "./storage-error.js";

const EXTENSION = ".bin";
const UNFINISHED = ".tmp";
/** A smaller file is read whole, which takes one call and keeps no descriptor. */
const SMALL_BYTES = 128 * 1024;
/** A larger file is seldom wholly in the system's cache, so its records are prefetched. */
const PREFETCHED_BYTES = 128 * 1024 * 1024;
const WRITE_BUFFER_BYTES = 256 * 1024;

/** A snapshot may read a file long after it was replaced, so a descriptor lives as long as its last reader. */
const descriptors = new FinalizationRegistry<() => void>((close) => close());

/**
 * The block files of one workspace's index. Files are immutable: each is written under a
 * temporary name and then renamed, so readers need no lock and a killed writer leaves nothing
 * half written. Checksums replace `fsync`.
 */
export class IndexFolder {
  readonly #closers = new Set<() => void>();

  constructor(readonly path: string) {}

  /** The total size of the folder's files. */
  get bytes(): number {
    return sum(this.list(), (name) => orMissing(() => statSync(this.#pathOf(name)).size) ?? 0);
  }

  /** The names of the files that start with `prefix`, in order. */
  list(prefix = ""): string[] {
    return (orMissing(() => readdirSync(this.path)) ?? [])
      .filter((name) => name.startsWith(prefix) && name.endsWith(EXTENSION))
      .map((name) => name.slice(0, -EXTENSION.length))
      .sort();
  }

  /** Returns undefined if the file does not exist, or if `version` is given and differs from the file's. */
  open(name: string, version?: string): BlockFile | undefined {
    const file = this.#open(name);
    return version === undefined || file?.version === version ? file : undefined;
  }

  /**
   * Returns a stamp that changes whenever any process writes or removes the file. It
   * is empty for a missing file.
   */
  stampOf(name: string): string {
    const stat = orMissing(() => statSync(this.#pathOf(name), { throwIfNoEntry: false }));
    return stat ? `${stat.ino} ${stat.size} ${stat.ctimeMs}` : "";
  }

  write(name: string, version: string, fill: (writer: BlockWriter) => void): void {
    const draft = this.#startDraft(name, version);
    try {
      fill(draft.writer);
      draft.publish();
    } finally {
      draft.discard();
    }
  }

  /** Like `write`, with an asynchronous `fill` so that a large file does not block other work. */
  async writeInSteps(
    name: string,
    version: string,
    fill: (writer: BlockWriter) => Promise<void>,
  ): Promise<void> {
    const draft = this.#startDraft(name, version);
    try {
      await fill(draft.writer);
      draft.publish();
    } finally {
      draft.discard();
    }
  }

  /** A file without a name, so that not even a kill leaves it behind. */
  openScratch(): Scratch {
    const { path, descriptor } = this.#create();
    const handle = { descriptor };
    let size = 0;
    const scratch: Scratch = {
      read: readerOf(handle),
      append(bytes): number {
        writeAll(handle.descriptor, bytes);
        size += bytes.length;
        return size - bytes.length;
      },
    };
    descriptors.register(scratch, closerOf(handle, this.#closers));
    orMissing(() => rmSync(path));
    return scratch;
  }

  remove(name: string): void {
    orMissing(() => rmSync(this.#pathOf(name), { force: true }));
  }

  /** Checks every file, and removes those that are damaged. */
  removeDamaged(): void {
    for (const name of this.list()) {
      try {
        this.#open(name)?.verify();
      } catch (error) {
        if (!(error instanceof DamagedIndexError)) throw error;
        this.remove(name);
      }
    }
  }

  /** Removes the temporary files that killed writers left before the given time. */
  removeDrafts(before: number): void {
    for (const name of orMissing(() => readdirSync(this.path)) ?? []) {
      const path = join(this.path, name);
      const stat = name.endsWith(UNFINISHED) ? orMissing(() => statSync(path)) : undefined;
      if (stat && stat.mtimeMs < before) orMissing(() => rmSync(path));
    }
  }

  /** Closes all descriptors. Files opened through this folder must not be read afterwards. */
  close(): void {
    for (const close of this.#closers) close();
  }

  #open(name: string): BlockFile | undefined {
    const path = this.#pathOf(name);
    const descriptor = orMissing(() => openSync(path, "r"));
    if (descriptor === undefined) return undefined;
    const handle = { descriptor };
    const close = closerOf(handle, this.#closers);
    const source: ByteSource = {
      name: path,
      size: onDisk(() => fstatSync(descriptor).size),
      read: readerOf(handle),
    };
    if (source.size > PREFETCHED_BYTES)
      source.prefetch = (offset, length): void => onDisk(() => prefetch(handle.descriptor, offset, length));
    descriptors.register(source, close);
    if (source.size > SMALL_BYTES) return new BlockFile(source);
    const bytes = source.read(0, source.size);
    close();
    return new BlockFile(memorySource(bytes, path));
  }

  #create(): { path: string; descriptor: number } {
    const path = join(this.path, `${randomUUID()}${UNFINISHED}`);
    return onDisk(() => {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      return { path, descriptor: openSync(path, "wx+", 0o600) };
    });
  }

  #startDraft(name: string, version: string): { writer: BlockWriter; publish(): void; discard(): void } {
    const { path, descriptor } = this.#create();
    const close = closerOf({ descriptor }, new Set());
    const buffer = Buffer.allocUnsafe(WRITE_BUFFER_BYTES);
    let buffered = 0;
    const flush = (): void => {
      writeAll(descriptor, buffer.subarray(0, buffered));
      buffered = 0;
    };
    const writer = new BlockWriter(version, (bytes) => {
      if (buffered + bytes.length > buffer.length) flush();
      if (bytes.length > buffer.length) return writeAll(descriptor, bytes);
      buffer.set(bytes, buffered);
      buffered += bytes.length;
    });
    return {
      writer,
      publish: (): void => {
        writer.finish();
        flush();
        close();
        onDisk(() => renameSync(path, this.#pathOf(name)));
      },
      discard(): void {
        close();
        orMissing(() => rmSync(path, { force: true }));
      },
    };
  }

  #pathOf(name: string): string {
    return join(this.path, name + EXTENSION);
  }
}

/**
 * This is a separate function so that the closure retains nothing else. Resetting the descriptor makes a
 * later read fail instead of reading an unrelated file.
 */
function closerOf(handle: { descriptor: number }, open: Set<() => void>): () => void {
  const close = (): void => {
    if (!open.delete(close)) return;
    closeSync(handle.descriptor);
    handle.descriptor = -1;
  };
  open.add(close);
  return close;
}

function readerOf(handle: { descriptor: number }): ByteSource["read"] {
  return (offset, length, bytes = Buffer.allocUnsafe(length)) => {
    const count = onDisk(() => readSync(handle.descriptor, bytes, 0, length, offset));
    return new Uint8Array(bytes.buffer, bytes.byteOffset, count);
  };
}

function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; ) at += onDisk(() => writeSync(descriptor, bytes, at));
}

function onDisk<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new StorageError(messageOf(error), codeOf(error));
  }
}

function orMissing<T>(action: () => T): T | undefined {
  try {
    return onDisk(action);
  } catch (error) {
    if (isMissingFile(error)) return undefined;
    throw error;
  }
}
