import { sum } from "../../../core/collections.js";
import type { CorpusFile } from "../../../core/files.js";
import { folderOf } from "../../../core/paths.js";
import { isSource, isTooling } from "../areas.js";

/** A project with this many declarations is an application, whatever its size. */
const ENOUGH_DECLARATIONS = 5;
/** With fewer declarations, an application has at most this much source for each. */
const MAX_BYTES_PER_DECLARATION = 50_000;

/**
 * Tells an application from a library. `declarations` has the declaring file's path for each route, RPC method and
 * data model. Libraries declare a few too: a framework's route for static files, a storage backend's tables, or the
 * routes of a website or test harness. So a few declarations count only in a small project, and those in tooling
 * folders count only if most of the source is there.
 */
export function looksLikeApplication(files: readonly CorpusFile[], declarations: readonly string[]): boolean {
  if (declarations.length === 0) return false;
  const isMain = (path: string): boolean => !isTooling(folderOf(path));
  const sources = files.filter(isSource);
  const allBytes = sum(sources, ({ size }) => size);
  const mainBytes = sum(sources, ({ path, size }) => (isMain(path) ? size : 0));
  const [count, bytes] =
    mainBytes > allBytes / 2
      ? [declarations.filter(isMain).length, mainBytes]
      : [declarations.length, allBytes];
  return count >= ENOUGH_DECLARATIONS || (count > 0 && bytes <= count * MAX_BYTES_PER_DECLARATION);
}
