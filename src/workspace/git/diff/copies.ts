import { appendFileSync, closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../../core/errors.js";
import type { Steps } from "../../../core/steps.js";
import { decodeAs, detectEncoding, UTF8 } from "../../../text/decode.js";
import { chunksOf, openPlainFile, readLink, readPart } from "../../file-bytes.js";
import { LINK, SUBMODULE } from "../modes.js";
import { git } from "../run-git.js";
import type { PathChange, Side } from "./changed-paths.js";

/** Where a version's bytes are. */
type Place = { file: string; start: number; size: number } | Buffer;

export const FOLDERS = { before: "a", after: "b" } as const;
/** A larger file is compared by its bytes, less carriage returns, and is not decoded. */
export const MAX_DECODED_BYTES = 1024 * 1024;
const MAX_COMPARED = { fileBytes: 128 * 1024 * 1024, bytes: 512 * 1024 * 1024, files: 20_000 };
const SNIFFED_BYTES = 8000;
const CARRIAGE_RETURN = 13;
export const BINARY = "binary";

/**
 * Writes each change's two versions as `a/N` and `b/N` in the scratch folder, where N is its index.
 * A change that cannot be compared gets a `problem` instead.
 */
export function* copySides(root: string, changes: readonly PathChange[], scratch: string): Steps<void> {
  const sizes = yield* blobSizes(root, changes);
  const sizeOf = (side: Side | undefined): number | undefined =>
    !side || side.mode === SUBMODULE ? 0 : (side.size ?? sizes.get(side.objectId));
  let [bytes, files] = [0, 0];
  for (const change of changes) {
    const [before, after] = [sizeOf(change.before), sizeOf(change.after)];
    if (before === undefined || after === undefined) change.problem ??= "is not in this partial clone";
    else if (Math.max(before, after) > MAX_COMPARED.fileBytes)
      change.problem ??= "is too large to compare (over 128 MB)";
    else if (bytes + before + after > MAX_COMPARED.bytes || files >= MAX_COMPARED.files)
      change.problem ??= "is past the 20,000 files or 512 MB that are compared";
    else [bytes, files] = [bytes + before + after, files + 1];
  }

  const blobs = yield* exportBlobs(root, blobsOf(changes), sizes, join(scratch, "blobs"));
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
        if (side && !change.problem && !copy(placeOf(side, change.path), file)) change.problem = BINARY;
    } catch (error) {
      if (codeOf(error) === undefined || codeOf(error) === "ENOSPC") throw error;
      change.problem = `cannot be read (${codeOf(error)})`;
    }
    for (const { file } of change.problem ? targets : []) rmSync(file, { force: true });
  }
}

function blobsOf(changes: readonly PathChange[]): string[] {
  const sides = changes.flatMap(({ before, after, problem }) => (problem ? [] : [before, after]));
  return [
    ...new Set(
      sides.flatMap((side) =>
        side && side.size === undefined && side.mode !== SUBMODULE ? side.objectId : [],
      ),
    ),
  ];
}

/** A blob that the clone lacks is absent. */
function* blobSizes(root: string, changes: readonly PathChange[]): Steps<Map<string, number>> {
  const listing = yield* git(root, ["cat-file", "--batch-check"], {
    input: blobsOf(changes)
      .map((id) => `${id}\n`)
      .join(""),
  });
  return new Map(
    Array.from(listing.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = "", size]) => [id, Number(size)]),
  );
}

function* exportBlobs(
  root: string,
  ids: readonly string[],
  sizes: ReadonlyMap<string, number>,
  file: string,
): Steps<Map<string, Place>> {
  const output = openSync(file, "w");
  try {
    yield* git(root, ["cat-file", "--batch"], { input: ids.map((id) => `${id}\n`).join(""), output });
  } finally {
    closeSync(output);
  }
  const places = new Map<string, Place>();
  let end = 0;
  for (const id of ids) {
    const size = sizes.get(id) ?? 0;
    const start = end + `${id} blob ${size}\n`.length;
    places.set(id, { file, start, size });
    end = start + size + 1;
  }
  return places;
}

/** Returns false for a binary file. */
function copy(place: Place, target: string): boolean {
  if (Buffer.isBuffer(place) || place.size <= MAX_DECODED_BYTES) {
    const bytes = Buffer.isBuffer(place) ? place : readPart(place.file, place.start, place.size);
    const encoding = detectEncoding(bytes);
    // Most files need no decoding, which would only make garbage.
    const isPlain = encoding === UTF8 && bytes[0] !== 0xef && !bytes.includes("\r");
    if (encoding) writeFileSync(target, isPlain ? bytes : decodeAs(bytes, encoding));
    return encoding !== undefined;
  }
  const { file, start, size } = place;
  if (readPart(file, start, SNIFFED_BYTES).includes(0)) return false;
  for (const chunk of chunksOf(openPlainFile(file), start, start + size))
    appendFileSync(target, chunk.includes("\r") ? chunk.filter((byte) => byte !== CARRIAGE_RETURN) : chunk);
  return true;
}
