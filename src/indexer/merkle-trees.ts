import { derive, deriveInSteps, isDerived, type Recipe } from "../core/derived.js";
import { findPath } from "../core/lists.js";
import type { Run } from "../core/run.js";
import type { FileRecord } from "../workspace/file-set.js";
import { buildTree, type MerkleNode, updateTree } from "../workspace/merkle.js";

interface Hashed {
  tree: MerkleNode;
  records: readonly FileRecord[];
}

const TREE: Recipe<FileRecord, Hashed> = {
  make: (records) => ({ tree: buildTree(records), records }),
  update(earlier, { added, removed }, records): Hashed {
    const gone = removed
      .map((index) => ({ path: (earlier.records[index] as FileRecord).path, hash: undefined }))
      .filter(({ path }) => !findPath(records, path));
    return {
      tree: updateTree(earlier.tree, [...gone, ...added.map((index) => records[index] as FileRecord)]),
      records,
    };
  },
};

/** The records' Merkle tree. Of a later state of a list, only what differs is hashed. */
export async function merkleTreeOf(records: readonly FileRecord[], run: Run): Promise<MerkleNode> {
  if (!isDerived(records, TREE)) await deriveInSteps(records, run, (part) => derive(part, TREE, TREE));
  return derive(records, TREE, TREE).tree;
}
