import { createHash, type Hash } from "node:crypto";

/** Given the bytes, the hash yields their blob id, in a repository whose ids are like `objectId`. */
export function blobHash(size: number, objectId: string): Hash {
  return createHash(objectId.length > 40 ? "sha256" : "sha1").update(`blob ${size}\0`);
}

/** Git may store `\n` and check out `\r\n`, which is no change by the user. */
export function isBlob(bytes: Buffer, objectId: string): boolean {
  const matches = (data: Buffer): boolean =>
    blobHash(data.length, objectId).update(data).digest("hex") === objectId;
  return matches(bytes) || matches(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}
