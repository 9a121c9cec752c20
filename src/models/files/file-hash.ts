import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { Run } from "../../core/run.js";
import type { Fingerprint } from "./hub-pins.js";

const READ_BYTES = 1024 * 1024;

/** The file's hash, of the same kind as `like.hash`, or else SHA-256. */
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
