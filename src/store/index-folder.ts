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
import { BlockFile, BlockWriter, type ByteSource, DamagedIndexError, memorySource } from "../core/blocks.js";
import { sum } from "../core/collections.js";
import { codeOf, isMissingFile, messageOf } from "../core/errors.js";
import { StorageError } from "./storage-error.js";

const EXTENSION = ".bin";
const UNFINISHED = ".tmp";
/** A smaller file is read whole, which takes one call and keeps no descriptor. */
const SMALL_BYTES = 128 * 1024;
const WRITE_BUFFER_BYTES = 256 * 1024;

/** A snapshot may read a file long after it was replaced, so a descriptor lives as long as its last reader. */
const descriptors = new FinalizationRegistry<() => void>((close) => close());

/**
 * The block files of one workspace's index. A file never changes: it is written under another name and then
 * renamed, so readers need no lock and a kill leaves nothing half written. Checksums stand in for `fsync`.
 */
export class IndexFolder {
  readonly #closers = new Set<() => void>();

  constructor(readonly path: string) {}

  /** The size of all its files. */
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

  /** Undefined if there is no such file, or if `version` is given and other code wrote the file. */
  open(name: string, version?: string): BlockFile | undefined {
    const file = this.#open(name);
    return version === undefined || file?.version === version ? file : undefined;
  }

  /** Changes whenever the file is written or removed, by any process. It is empty if there is no such file. */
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

  /** Like `write`, for a large file whose `fill` lets other work in. */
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

  /** Removes what killed writers left before this time. */
  removeDrafts(before: number): void {
    for (const name of orMissing(() => readdirSync(this.path)) ?? []) {
      const path = join(this.path, name);
      const stat = name.endsWith(UNFINISHED) ? orMissing(() => statSync(path)) : undefined;
      if (stat && stat.mtimeMs < before) orMissing(() => rmSync(path));
    }
  }

  /** No file that it has opened may be read afterwards. */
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
      read(offset, length, bytes = Buffer.allocUnsafe(length)): Uint8Array {
        const count = onDisk(() => readSync(handle.descriptor, bytes, 0, length, offset));
        return new Uint8Array(bytes.buffer, bytes.byteOffset, count);
      },
    };
    descriptors.register(source, close);
    if (source.size > SMALL_BYTES) return new BlockFile(source);
    const bytes = source.read(0, source.size);
    close();
    return new BlockFile(memorySource(bytes, path));
  }

  #startDraft(name: string, version: string): { writer: BlockWriter; publish(): void; discard(): void } {
    const path = join(this.path, `${randomUUID()}${UNFINISHED}`);
    const descriptor = onDisk(() => {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      return openSync(path, "wx", 0o600);
    });
    const close = closerOf({ descriptor }, new Set());
    const buffer = Buffer.allocUnsafe(WRITE_BUFFER_BYTES);
    let buffered = 0;
    const writeAll = (bytes: Uint8Array): void => {
      for (let at = 0; at < bytes.length; ) at += onDisk(() => writeSync(descriptor, bytes, at));
    };
    const flush = (): void => {
      writeAll(buffer.subarray(0, buffered));
      buffered = 0;
    };
    const writer = new BlockWriter(version, (bytes) => {
      if (buffered + bytes.length > buffer.length) flush();
      if (bytes.length > buffer.length) return writeAll(bytes);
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

/** Made apart from its caller, so that it keeps nothing else alive. A read after it fails, and reads no other file. */
function closerOf(handle: { descriptor: number }, open: Set<() => void>): () => void {
  const close = (): void => {
    if (!open.delete(close)) return;
    closeSync(handle.descriptor);
    handle.descriptor = -1;
  };
  open.add(close);
  return close;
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
