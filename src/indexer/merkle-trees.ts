import type { MemoryCache } from "../store/memory-cache.js";
import type { FileRecord } from "../workspace/file-set.js";
import { buildTree, type FileChange, type MerkleNode, updateTree } from "../workspace/merkle.js";

interface Remembered {
  hashes: ReadonlyMap<string, string>;
  tree: MerkleNode;
}

const BYTES_PER_FILE = 300;

/** The records' Merkle tree. Where the workspace's last tree is in memory, only what differs is hashed. */
export function merkleTreeOf(records: readonly FileRecord[], root: string, memory: MemoryCache): MerkleNode {
  const key = `tree ${root}`;
  const last = memory.get<Remembered>(key) ?? { hashes: new Map<string, string>(), tree: buildTree([]) };
  const hashes = new Map(records.map(({ path, hash }) => [path, hash]));
  const changes: FileChange[] = [];
  for (const path of last.hashes.keys()) if (!hashes.has(path)) changes.push({ path, hash: undefined });
  for (const record of records) if (last.hashes.get(record.path) !== record.hash) changes.push(record);
  return memory.set(key, { hashes, tree: updateTree(last.tree, changes) }, records.length * BYTES_PER_FILE)
    .tree;
}
