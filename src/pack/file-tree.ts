import { getOrCreate } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import { baseName, compareText, folderOf } from "../core/paths.js";

export interface TreeNode {
  name: string;
  path: string;
  parent?: TreeNode;
  /** Absent for a folder. */
  file?: CorpusFile;
  /** Folders first, then by name. */
  children: TreeNode[];
  fileCount: number;
  size: number;
}

export interface FileTree {
  root: TreeNode;
  byPath: ReadonlyMap<string, TreeNode>;
}

export function buildFileTree(files: readonly CorpusFile[]): FileTree {
  const root: TreeNode = { name: "", path: "", children: [], fileCount: 0, size: 0 };
  const byPath = new Map([["", root]]);
  const nodeAt = (path: string): TreeNode =>
    getOrCreate(byPath, path, () => {
      const parent = nodeAt(folderOf(path));
      const node = { name: baseName(path), path, parent, children: [], fileCount: 0, size: 0 };
      parent.children.push(node);
      return node;
    });
  for (const file of files) {
    const leaf = nodeAt(file.path);
    leaf.file = file;
    for (const node of lineageOf(leaf)) {
      node.fileCount++;
      node.size += file.size;
    }
  }
  for (const { children } of byPath.values()) {
    children.sort((a, b) => Number(Boolean(a.file)) - Number(Boolean(b.file)) || compareText(a.name, b.name));
  }
  return { root, byPath };
}

/** The node, then each folder above it. */
export function lineageOf(start: TreeNode): TreeNode[] {
  const lineage: TreeNode[] = [];
  for (let node: TreeNode | undefined = start; node; node = node.parent) lineage.push(node);
  return lineage;
}

/**
 * Every node, in the order in which a growing file map should show them: the way to the given files,
 * then what lies near them or near the top. A long listing gives way to other folders' first entries.
 */
export function revealOrder({ root, byPath }: FileTree, paths: readonly string[]): TreeNode[] {
  const first = new Set([root]);
  for (const path of paths) for (const node of lineageOf(byPath.get(path) ?? root).reverse()) first.add(node);

  const near = new Set([...first].map((node) => node.parent ?? root));
  const distances = new Map([[root, 0]]);
  for (const [node, distance] of distances) {
    // A folder with one child shares its line with it.
    const step = node.children.length === 1 ? 0 : 1;
    const base = near.has(node) ? Number(node !== root) : distance + (node.name.startsWith(".") ? 2 : 0.5);
    for (const [index, child] of node.children.entries()) {
      // Far from the code that is shown, a folder's name tells more than a file's.
      const isNear = near.has(node);
      const place = child.file && node !== root ? index / 15 + (isNear ? 0 : 1.5) : index / 50;
      distances.set(child, base + step + place);
    }
  }
  const rest = [...distances].filter(([node]) => !first.has(node)).sort((a, b) => a[1] - b[1]);
  return [...first, ...rest.map(([node]) => node)];
}
