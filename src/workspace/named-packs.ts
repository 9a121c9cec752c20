import { required } from "../core/collections.js";
import { replaceIn } from "../core/list-changes.js";
import { findPath } from "../core/lists.js";
import { detectEncoding } from "../text/decode.js";
import { SAVED_PACK } from "../text/saved-pack.js";
import type { FileRecord, FileSet } from "./file-set.js";
import { withFields } from "./record-columns.js";

/**
 * Returns the records with the saved packs at these paths treated as text. Without such
 * packs, the list is unchanged.
 */
export async function withNamedPacks(
  files: FileSet,
  named: readonly string[],
): Promise<readonly FileRecord[]> {
  let { records } = files;
  for (const path of named) {
    const record = findPath(records, path);
    if (record?.skipReason !== SAVED_PACK) continue;
    const encoding = required(detectEncoding(await files.read(record)), "a saved pack's encoding");
    records = replaceIn(records, [path], [withFields(record, { encoding, skipReason: undefined })]);
  }
  return records;
}
