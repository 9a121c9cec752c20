import type { Skip } from "../../core/corpus.js";
import { isWithin } from "../../core/paths.js";
import { matchPattern } from "./patterns.js";

/** The skips that lie within the targets. `isPath` tells a real file or folder from a glob. */
export function skipsWithin(
  skips: readonly Skip[],
  targets: readonly string[],
  isPath: (target: string) => boolean,
): Skip[] {
  const matched = new Set(
    targets.filter((target) => !isPath(target)).flatMap((glob) => matchPattern(skips, glob)),
  );
  return skips.filter(
    (skip) =>
      targets.length === 0 || matched.has(skip) || targets.some((target) => isWithin(skip.path, target)),
  );
}
