import { appendFileSync, closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../../core/collections.js";
import { codeOf } from "../../../core/errors.js";
import type { Steps } from "../../../core/steps.js";
import { decodeAs, detectEncoding, UTF8 } from "../../../text/decode.js";
import { encodingOf, type StatedEncodings } from "../../../text/encodings.js";
import { lfsObjectOf } from "../../../text/lfs-pointer.js";
import { isNotebook, renderNotebook } from "../../../text/notebook.js";
import { findSavedPack } from "../../../text/saved-pack.js";
import { chunksOf, MAX_FILE_BYTES, openPlainFile, readLink, readPart } from "../../file-bytes.js";
import { blobSizes, exportBlobs } from "../blobs.js";
import { LINK, SUBMODULE } from "../modes.js";
import type { PathChange, Side } from "./changed-paths.js";

/** Where a version's bytes are. */
type Place = { file: string; start: number; size: number } | Buffer;

export const FOLDERS = { before: "a", after: "b" } as const;
/** A larger file is not decoded. It is compared as bytes, without carriage returns. */
export const MAX_DECODED_BYTES = 1024 * 1024;
const MAX_COMPARED = { fileBytes: 128 * 1024 * 1024, bytes: 512 * 1024 * 1024, files: 20_000 };
const SNIFFED_BYTES = 8000;
const CARRIAGE_RETURN = 13;
const SAVED_PACK = "is a saved pack";
export const BINARY = "binary";
export const NOT_FETCHED = "is not in this partial clone";

/**
 * Writes each change's two versions as `a/N` and `b/N` in the scratch folder, where N is its index.
 * A change that cannot be compared gets a `problem` instead, and one that was not UTF-8 gets its `encoding`.
 */
export function* copySides(
  root: string,
  changes: readonly PathChange[],
  scratch: string,
  stated: StatedEncodings,
): Steps<void> {
  const sizes = new Map<string, number>();
  for (const [repository, ids] of blobsOf(changes))
    for (const [id, size] of yield* blobSizes(join(root, repository), ids)) sizes.set(id, size);
  const sizeOf = (side: Side | undefined): number | undefined =>
    !side || side.mode === SUBMODULE ? 0 : (side.size ?? sizes.get(side.objectId));
  let [bytes, files] = [0, 0];
  for (const change of changes) {
    const [before, after] = [sizeOf(change.before), sizeOf(change.after)];
    if (before === undefined || after === undefined) change.problem ??= NOT_FETCHED;
    else if (Math.max(before, after) > MAX_COMPARED.fileBytes)
      change.problem ??= "is too large to compare (over 128 MB)";
    else if (bytes + before + after > MAX_COMPARED.bytes || files >= MAX_COMPARED.files)
      change.problem ??= "is past the 20,000 files or 512 MB that are compared";
    else [bytes, files] = [bytes + before + after, files + 1];
  }

  const blobs = yield* writeBlobs(root, changes, sizes, scratch);
  const placeOf = ({ mode, objectId, size }: Side, path: string): Place => {
    if (mode === SUBMODULE) return Buffer.from(`Subproject commit ${objectId}\n`);
    if (size === undefined) return blobs.get(objectId) as Place;
    return mode === LINK ? readLink(join(root, path)) : { file: join(root, path), start: 0, size };
  };
  for (const folder of Object.values(FOLDERS)) mkdirSync(join(scratch, folder));
  for (const [index, change] of changes.entries()) {
    yield;
    const targets = (["before", "after"] as const).map((name) => ({
      side: change[name],
      file: join(scratch, FOLDERS[name], `${index}`),
    }));
    try {
      for (const { side, file } of targets)
        if (side && !change.problem)
          Object.assign(change, copy(placeOf(side, change.path), change.path, file, stated));
    } catch (error) {
      if (codeOf(error) === undefined || codeOf(error) === "ENOSPC") throw error;
      change.problem = `cannot be read (${codeOf(error)})`;
    }
    for (const { file } of change.problem ? targets : []) rmSync(file, { force: true });
  }
}

/** Groups the changes' blob ids by the repository that holds them. */
function blobsOf(changes: readonly PathChange[]): [repository: string, ids: string[]][] {
  const sides = changes
    .flatMap(({ before, after, problem }) => (problem ? [] : [before, after]))
    .flatMap((side) => (side && side.size === undefined && side.mode !== SUBMODULE ? side : []));
  return Array.from(
    groupBy(sides, ({ repository = "" }) => repository),
    ([repository, group]) => [repository, group.map(({ objectId }) => objectId)],
  );
}

function* writeBlobs(
  root: string,
  changes: readonly PathChange[],
  sizes: ReadonlyMap<string, number>,
  scratch: string,
): Steps<Map<string, Place>> {
  const places = new Map<string, Place>();
  for (const [at, [repository, ids]] of blobsOf(changes).entries()) {
    const file = join(scratch, `blobs-${at}`);
    const [own, output] = [new Map(ids.map((id) => [id, sizes.get(id) ?? 0])), openSync(file, "w")];
    try {
      const { starts } = yield* exportBlobs(join(root, repository), own, output);
      for (const [id, start] of starts) places.set(id, { file, start, size: own.get(id) ?? 0 });
    } finally {
      closeSync(output);
    }
  }
  return places;
}

/** Writes a version's text as a pack would show it, or returns the reason why it has none. */
function copy(
  place: Place,
  path: string,
  target: string,
  stated: StatedEncodings,
): Pick<PathChange, "problem" | "encoding"> {
  if (!Buffer.isBuffer(place) && place.size > MAX_DECODED_BYTES && !isNotebook(path))
    return copyLarge(place, target);
  const bytes = Buffer.isBuffer(place) ? place : readPart(place.file, place.start, place.size);
  const detected = detectEncoding(bytes);
  if (!detected) return { problem: BINARY };
  if (lfsObjectOf(bytes)) return { problem: "is stored in Git LFS" };
  if (findSavedPack(bytes, detected)) return { problem: SAVED_PACK };
  const encoding = encodingOf(path, detected, stated);
  if (isNotebook(path) && bytes.length > 0) {
    const { text, problem } = renderNotebook(decodeAs(bytes, encoding));
    if (problem) return { problem: "is a notebook that cannot be parsed" };
    writeFileSync(target, text);
  } else {
    // Most files need no decoding, which would only make garbage.
    const isPlain = encoding === UTF8 && bytes[0] !== 0xef && !bytes.includes("\r");
    writeFileSync(target, isPlain ? bytes : decodeAs(bytes, encoding));
  }
  return encoding === UTF8 ? {} : { encoding };
}

function copyLarge(
  { file, start, size }: Exclude<Place, Buffer>,
  target: string,
): Pick<PathChange, "problem"> {
  const first = readPart(file, start, Math.min(size, MAX_FILE_BYTES));
  if (first.subarray(0, SNIFFED_BYTES).includes(0)) return { problem: BINARY };
  if (findSavedPack(first, UTF8)) return { problem: SAVED_PACK };
  for (const chunk of chunksOf(openPlainFile(file), start, start + size))
    appendFileSync(target, chunk.includes("\r") ? chunk.filter((byte) => byte !== CARRIAGE_RETURN) : chunk);
  return {};
}
