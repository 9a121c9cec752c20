import { type Steps, take } from "../../core/steps.js";
import { git, gitStep } from "./run-git.js";

const linesOf = (ids: Iterable<string>): string => Array.from(new Set(ids), (id) => `${id}\n`).join("");

/** By id. A blob that a partial clone lacks is absent. */
export function* blobSizes(folder: string, ids: readonly string[]): Steps<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const [check, input] = [["cat-file", "--batch-check"], linesOf(ids)];
  let { exitCode, stdout } = yield* take(gitStep(folder, check, { input }));
  if (exitCode !== 0) {
    // Older versions of git stop at the first blob that they may not fetch. This command never tries to.
    const list = ["rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin"];
    const present = (yield* git(folder, list, { input })).match(/^\w+/gm) ?? [];
    stdout = yield* git(folder, check, { input: linesOf(present) });
  }
  return new Map(
    Array.from(stdout.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = "", size]) => [id, Number(size)]),
  );
}

/** Has git write the blobs one after another, to `output` or else to `bytes`. `starts` says where each begins. */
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

/** By id. The smallest have their `bytes`, as many as fit in `maxBytes`. A blob that a partial clone lacks is absent. */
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
