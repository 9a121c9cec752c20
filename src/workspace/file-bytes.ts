import { closeSync, constants, openSync, readlinkSync, readSync } from "node:fs";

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
