import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  statSync,
} from "node:fs";
import { codeOf } from "../core/errors.js";
import { sha256 } from "../core/sha256.js";

export const MAX_FILE_BYTES = 10 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;

/** The flags keep a file that was swapped for a link or a pipe from being followed or waited on. Windows has neither. */
export function openPlainFile(file: string): number {
  return openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
}

/** An open file's bytes, or some of them. Each chunk holds only until the next. The file is closed at the end. */
export function* chunksOf(descriptor: number, start = 0, end = Number.POSITIVE_INFINITY): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - start));
  try {
    for (let at = start; at < end; ) {
      const length = readSync(descriptor, buffer, 0, Math.min(buffer.length, end - at), at);
      if (length === 0) return;
      at += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Up to `length` bytes of a file. */
export function readPart(file: string, start: number, length: number): Buffer {
  const [descriptor, bytes] = [openPlainFile(file), Buffer.allocUnsafe(length)];
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** A link's target as git stores it, which is with forward slashes. */
export function readLink(file: string): Buffer {
  return process.platform === "win32"
    ? Buffer.from(readlinkSync(file).replaceAll("\\", "/"))
    : readlinkSync(file, "buffer");
}

/** Changes whenever a small file's bytes do. It is empty where there is no such file. */
export function digestOfFile(file: string, followsLink: boolean): string {
  return orErrorCode(() => {
    const stat = (followsLink ? statSync : lstatSync)(file, { throwIfNoEntry: false });
    if (!stat?.isFile()) return "";
    return stat.size > MAX_FILE_BYTES ? `${stat.size} ${stat.ctimeMs}` : sha256(readFileSync(file));
  });
}

/** For stamps, of which a failure is part. Whoever reads the file meets the same failure, and reports it. */
export function orErrorCode(read: () => string): string {
  try {
    return read();
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    return code;
  }
}

/** Undefined for what is gone or may not be read. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  }
}
