import { getOrCreate, sum } from "../core/collections.js";
import { baseName, compareText, folderOf, joinPath } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";

/** Nodes are immutable, so trees can share their common subtrees. */
export interface MerkleNode {
  readonly hash: string;
  readonly fileCount: number;
  /** A file has no children. */
  readonly children?: ReadonlyMap<string, MerkleNode>;
}

export interface TreeDiff {
  added: string[];
  modified: string[];
  deleted: string[];
  unchanged: number;
}

/** A file's new hash, or undefined for a file that is gone. */
export interface FileChange {
  path: string;
  hash: string | undefined;
}

const NO_CHILDREN: ReadonlyMap<string, MerkleNode> = new Map();

export interface MerkleChild {
  name: string;
  hash: string;
  isFolder: boolean;
}

/**
 * Hashes a folder, sorting `children` in place. Names and types are included, or a rename would go unnoticed.
 */
export function hashFolder(children: MerkleChild[]): string {
  children.sort((a, b) => compareText(a.name, b.name));
  return sha256(
    children.map(({ name, hash, isFolder }) => `${isFolder ? "d" : "f"}${hash}${name}\0`).join(""),
  );
}

function folderNode(children: ReadonlyMap<string, MerkleNode>): MerkleNode {
  const entries = Array.from(children, ([name, node]) => ({
    name,
    hash: node.hash,
    isFolder: !!node.children,
  }));
  return { hash: hashFolder(entries), fileCount: sum(children.values(), (node) => node.fileCount), children };
}

export function buildTree(files: Iterable<FileChange>): MerkleNode {
  return updateTree(folderNode(NO_CHILDREN), files);
}

/** Returns an updated tree. Only the changed files' ancestors are rebuilt, and each is hashed once. */
export function updateTree(root: MerkleNode, changes: Iterable<FileChange>): MerkleNode {
  // Every folder comes after its parent.
  const drafts = new Map([["", new Map(root.children)]]);
  const draftOf = (folder: string): Map<string, MerkleNode> =>
    getOrCreate(drafts, folder, () => new Map(draftOf(folderOf(folder)).get(baseName(folder))?.children));

  for (const { path, hash } of changes) {
    const siblings = draftOf(folderOf(path));
    if (hash === undefined) siblings.delete(baseName(path));
    else siblings.set(baseName(path), { hash, fileCount: 1 });
  }
  for (const [folder, children] of [...drafts].slice(1).reverse()) {
    const siblings = draftOf(folderOf(folder));
    const name = baseName(folder);
    if (children.size > 0) siblings.set(name, folderNode(children));
    // An emptied folder is removed, but not a file that has taken its name.
    else if (siblings.get(name)?.children) siblings.delete(name);
  }
  return folderNode(draftOf(""));
}

/** Subtrees with equal hashes are never entered, so the cost follows the size of the change. */
export function diffTrees(before: MerkleNode, after: MerkleNode): TreeDiff {
  const diff: TreeDiff = { added: [], modified: [], deleted: [], unchanged: 0 };
  const compare = (path: string, old: MerkleNode | undefined, now: MerkleNode | undefined): void => {
    const wasFile = old !== undefined && !old.children;
    const isFile = now !== undefined && !now.children;
    if (wasFile && isFile) diff.modified.push(path);
    else if (wasFile) diff.deleted.push(path);
    else if (isFile) diff.added.push(path);

    const oldChildren = old?.children ?? NO_CHILDREN;
    const children = now?.children ?? NO_CHILDREN;
    for (const [name, child] of children) {
      const oldChild = oldChildren.get(name);
      if (oldChild?.hash === child.hash && !oldChild.children === !child.children) {
        diff.unchanged += child.fileCount;
      } else compare(joinPath(path, name), oldChild, child);
    }
    for (const [name, child] of oldChildren) {
      if (!children.has(name)) compare(joinPath(path, name), child, undefined);
    }
  };
  compare("", before, after);
  for (const paths of [diff.added, diff.modified, diff.deleted]) paths.sort(compareText);
  return diff;
}
