import type { Run } from "../core/run.js";
import type { FileRecord } from "../workspace/file-set.js";
import { FolderHashes } from "../workspace/folder-hashes.js";

/** Hashes every folder. `LiveTree.rootHash` hashes only those that have changed. */
export async function merkleTreeOf(records: readonly FileRecord[], run: Run): Promise<{ hash: string }> {
  return { hash: await new FolderHashes().rootOf(records, run) };
}
