import { createHash, type Hash } from "node:crypto";
import { type Steps, take } from "../../core/steps.js";
import { git, gitStep } from "./run-git.js";

const linesOf = (ids: Iterable<string>): string => Array.from(new Set(ids), (id) => `${id}\n`).join("");

/** Returns the blobs' sizes by id. A blob that a partial clone lacks is absent. */
export function* blobSizes(folder: string, ids: readonly string[]): Steps<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const [check, input] = [["cat-file", "--batch-check"], linesOf(ids)];
  let { exitCode, stdout } = yield* take(gitStep(folder, check, { input }));
  if (exitCode !== 0) {
    // Older versions of git stop at the first blob that they cannot fetch. This command never tries to fetch.
    const list = ["rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin"];
    const present = (yield* git(folder, list, { input })).match(/^\w+/gm) ?? [];
    stdout = yield* git(folder, check, { input: linesOf(present) });
  }
  return new Map(
    Array.from(stdout.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = "", size]) => [id, Number(size)]),
  );
}

/**
 * Concatenates the blobs into the file `output`, or into `bytes` without it.
 * `starts` holds each blob's offset.
 */
export function* exportBlobs(
  folder: string,
  sizes: ReadonlyMap<string, number>,
  output?: number,
): Steps<{ bytes: Buffer; starts: Map<string, number> }> {
  const call = { input: linesOf(sizes.keys()), output, encoding: "latin1" } as const;
  const text = sizes.size === 0 ? "" : yield* git(folder, ["cat-file", "--batch"], call);
  const starts = new Map<string, number>();
  let end = 0;
  for (const [id, size] of sizes) {
    const start = end + `${id} blob ${size}\n`.length;
    starts.set(id, start);
    end = start + size + 1;
  }
  return { bytes: Buffer.from(text, "latin1"), starts };
}

/**
 * Reads blobs by id. The smallest get their `bytes`, up to `maxBytes` in all. A blob that a
 * partial clone lacks is absent.
 */
export function* readBlobs(
  folder: string,
  ids: readonly string[],
  maxBytes: number,
): Steps<Map<string, { size: number; bytes?: Buffer }>> {
  const sizes = [...(yield* blobSizes(folder, ids))].sort(([, a], [, b]) => a - b);
  let left = maxBytes;
  const fitting = sizes.filter(([, size]) => {
    left -= size;
    return left >= 0;
  });
  const { bytes, starts } = yield* exportBlobs(folder, new Map(fitting));
  return new Map(
    sizes.map(([id, size]) => {
      const start = starts.get(id);
      return [id, { size, bytes: start === undefined ? undefined : bytes.subarray(start, start + size) }];
    }),
  );
}

/**
 * Starts a hash that yields a blob's id once it is fed the bytes. `objectId` shows which
 * algorithm the repository uses.
 */
export function blobHash(size: number, objectId: string): Hash {
  return createHash(objectId.length > 40 ? "sha256" : "sha1").update(`blob ${size}\0`);
}

/** Whether the bytes are this blob. Line ends are ignored, since git may store `\n` and check out `\r\n`. */
export function isBlob(bytes: Buffer, objectId: string): boolean {
  const matches = (data: Buffer): boolean =>
    blobHash(data.length, objectId).update(data).digest("hex") === objectId;
  return matches(bytes) || matches(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}
