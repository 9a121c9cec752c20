import { sum } from "../core/collections.js";
import { roleOf } from "../core/file-role.js";
import type { Skip } from "../core/files.js";
import type { FileDiff } from "../diff/diff.js";
import { leadingLines, missingChanges, writeDiff } from "../diff/unified-diff.js";
import { largestFitting } from "../text/fitting.js";
import { type Count, equalShares, MAX_LINE_LENGTH } from "../text/truncation.js";
import { plural } from "../text/wording.js";

/** Fewer tokens than this show too little of a file to be of use. */
const MIN_SHARE = 400;

export function lineCountOf({ hunks }: FileDiff): number {
  return sum(hunks, ({ lines }) => lines.length);
}

/** Ranks a file by how much a reviewer needs it, with 0 for the most. */
function rankOf({ path, status }: FileDiff): number {
  const role = roleOf(path);
  return status === "deleted" || role === "data" || role === "vendored" ? 2 : Number(role !== "source");
}

/**
 * Cuts the files' diffs to fit in `tokens`, keeping their order. Small diffs stay whole, and large diffs get equal
 * shares. Data, vendored code and deleted files get only what is left.
 */
export function fitDiff(
  files: readonly FileDiff[],
  tokens: number,
  count: Count,
  isMinor?: (path: string) => boolean,
): FileDiff[] {
  const ranks = new Map(
    files
      .filter(({ hunks }) => hunks.length > 0)
      .map((file) => [file, isMinor?.(file.path) ? 2 : rankOf(file)]),
  );
  if (tokens === Number.POSITIVE_INFINITY) return [...ranks.keys()];
  const upTo = (file: FileDiff, lines: number): FileDiff => ({
    ...file,
    hunks: leadingLines(file.hunks, lines),
  });
  const within = (file: FileDiff, share: number): FileDiff =>
    upTo(
      file,
      largestFitting(lineCountOf(file), (lines) => count(writeDiff(upTo(file, lines))) + 1 <= share),
    );
  const shown = new Map<FileDiff, FileDiff>();
  let left = tokens;
  for (const isLast of [false, true]) {
    const [chosen, sizes] = [[] as FileDiff[], [] as number[]];
    let promised = 0;
    for (const [file, rank] of [...ranks].sort((a, b) => a[1] - b[1])) {
      if ((rank === 2) !== isLast) continue;
      const text = writeDiff(file);
      // A huge diff cannot fit, so its tokens are not counted.
      const size = text.length > left * 20 ? left + 1 : count(text) + 1;
      promised += Math.min(size, MIN_SHARE);
      if (promised > left && chosen.length > 0) break;
      chosen.push(file);
      sizes.push(size);
    }
    for (const [at, share] of equalShares(sizes, left).entries()) {
      const file = chosen[at] as FileDiff;
      const kept = share >= (sizes[at] as number) ? file : within(file, share);
      if (kept.hunks.length === 0) continue;
      shown.set(file, kept);
      left -= kept === file ? share : count(writeDiff(kept)) + 1;
    }
  }
  return files.flatMap((file) => shown.get(file) ?? []);
}

/** Lists the files whose diff is not completely in `shown`, with the reason. */
export function shortfalls(files: readonly FileDiff[], shown: readonly FileDiff[]): Skip[] {
  const byPath = new Map(shown.map((file) => [file.path, file]));
  return files.flatMap((file) => {
    const kept = byPath.get(file.path) ?? { ...file, hunks: [] };
    const [missing, { path }] = [missingChanges(kept), file];
    if (missing > 0) return { path, reason: `${plural(missing, "changed line")} not shown` };
    const hasLongLines = kept.hunks.some(({ lines }) => lines.some(({ length }) => length > MAX_LINE_LENGTH));
    return hasLongLines ? { path, reason: "long lines are cut" } : [];
  });
}
