import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { Run } from "../../core/run.js";

/** A file's expected size and hash. As in the hub's ETags, 64 hex digits are SHA-256, and 40 are a git blob id. */
export interface Fingerprint {
  size: number;
  hash: string;
}

const READ_BYTES = 1024 * 1024;

/** Hashes a file with the same algorithm as `like.hash`, or with SHA-256 if there is none. */
export async function hashFile(
  path: string,
  like: Pick<Fingerprint, "size"> & Partial<Fingerprint>,
  run: Run,
): Promise<string> {
  const hasher =
    like.hash?.length === 40 ? createHash("sha1").update(`blob ${like.size}\0`) : createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: READ_BYTES })) {
    run.signal?.throwIfAborted();
    hasher.update(chunk);
  }
  return hasher.digest("hex");
}
