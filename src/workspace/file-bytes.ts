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

/**
 * Opens a file without following a symlink or blocking on a pipe that replaced it. Windows lacks both flags.
 */
export function openPlainFile(file: string): number {
  return openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
}

/**
 * Yields an open file's bytes in chunks, then closes the file. The chunks share one buffer, so each
 * is valid only until the next.
 */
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

/** Reads up to `length` bytes of a file. */
export function readPart(file: string, start: number, length: number): Buffer {
  const [descriptor, bytes] = [openPlainFile(file), Buffer.allocUnsafe(length)];
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** Reads a symlink's target as git stores it, with forward slashes. */
export function readLink(file: string): Buffer {
  return process.platform === "win32"
    ? Buffer.from(readlinkSync(file).replaceAll("\\", "/"))
    : readlinkSync(file, "buffer");
}

/** Returns a digest that changes whenever a small file's bytes do. It is empty if there is no such file. */
export function digestOfFile(file: string, followsLink: boolean): string {
  return orErrorCode(() => {
    const stat = (followsLink ? statSync : lstatSync)(file, { throwIfNoEntry: false });
    if (!stat?.isFile()) return "";
    return stat.size > MAX_FILE_BYTES ? `${stat.size} ${stat.ctimeMs}` : sha256(readFileSync(file));
  });
}

/**
 * Returns the error's code if `read` fails, so that a failure becomes part of a stamp. Whatever reads the
 * file later reports the failure.
 */
export function orErrorCode(read: () => string): string {
  try {
    return read();
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    return code;
  }
}
