import { createHash } from "node:crypto";
import { join } from "node:path";
import { type Steps, take } from "../../../core/steps.js";
import { lfsObjectOf } from "../../../text/lfs-pointer.js";
import { chunksOf, MAX_FILE_BYTES, openPlainFile } from "../../file-bytes.js";
import { readBlobs } from "../blobs.js";
import type { IndexEntry } from "../git-index.js";
import { git, gitStep } from "../run-git.js";

/**
 * Finds the files that differ from git's copy only because git converts them, as a filter does. The entries
 * are files with their old size but different bytes. A filter is the repository's own program, so it is never
 * run. The result maps each path to whether the file is known to be unchanged. An edited Git LFS file is
 * absent, like any other edited file.
 */
export function* findConverted(folder: string, entries: readonly IndexEntry[]): Steps<Map<string, boolean>> {
  const converted = new Map<string, boolean>();
  if (entries.length === 0) return converted;
  const input = entries.map(({ path }) => `${path}\0`).join("");
  const check = ["check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding"];
  const attributes = [
    ...(yield* git(folder, check, { input })).matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/gy),
  ].filter(([, , , value]) => value !== "unspecified" && value !== "unset");
  if (attributes.length === 0) return converted;
  // Git ignores a filter that its configuration does not define.
  const list = ["config", "--name-only", "--get-regexp", String.raw`^filter\..*\.(clean|process)$`];
  const defined = (yield* take(gitStep(folder, list))).stdout.replace(/\.\w+$/gm, "").split("\n");
  const paths = new Set(
    attributes.flatMap(([, path = "", name, value]) =>
      name !== "filter" || defined.includes(`filter.${value}`) ? path : [],
    ),
  );
  const suspects = entries.filter(({ path }) => paths.has(path));
  const blobs = yield* readBlobs(
    folder,
    suspects.map(({ objectId }) => objectId),
    MAX_FILE_BYTES,
  );
  for (const { path, objectId } of suspects) {
    const blob = blobs.get(objectId)?.bytes;
    const stored = blob && lfsObjectOf(blob);
    if (!stored) converted.set(path, false);
    else if (stored === (yield* sha256Of(join(folder, path)))) converted.set(path, true);
  }
  return converted;
}

function* sha256Of(file: string): Steps<string> {
  const hash = createHash("sha256");
  for (const chunk of chunksOf(openPlainFile(file))) {
    hash.update(chunk);
    yield;
  }
  return hash.digest("hex");
}
