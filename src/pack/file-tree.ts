import { countLeading, getOrCreate, sum } from "../core/collections.js";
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
  files: readonly CorpusFile[];
  find(path: string): TreeNode | undefined;
}

/** Why a file, or all that is in a folder, gets no line of its own. */
export type Folding = (node: TreeNode) => string | undefined;

const NO_CHILDREN: TreeNode[] = [];

export function buildFileTree(files: readonly CorpusFile[]): FileTree {
  const root: TreeNode = { name: "", path: "", children: [], fileCount: 0, size: 0 };
  const folders = new Map([["", root]]);
  const folderAt = (path: string): TreeNode =>
    getOrCreate(folders, path, () => {
      const parent = folderAt(folderOf(path));
      const node = { name: baseName(path), path, parent, children: [], fileCount: 0, size: 0 };
      parent.children.push(node);
      return node;
    });
  for (const file of files) {
    const { path, size } = file;
    const parent = folderAt(folderOf(path));
    parent.children.push({
      name: baseName(path),
      path,
      parent,
      file,
      children: NO_CHILDREN,
      fileCount: 1,
      size,
    });
  }
  // Each folder was made after its parent, so going backwards finishes it first.
  for (const folder of [...folders.values()].reverse()) {
    folder.children.sort(inListingOrder);
    folder.fileCount = sum(folder.children, ({ fileCount }) => fileCount);
    folder.size = sum(folder.children, ({ size }) => size);
  }
  const find = (path: string): TreeNode | undefined => {
    const siblings = folders.get(folderOf(path))?.children ?? [];
    const name = baseName(path);
    const file = siblings[countLeading(siblings, (node) => !node.file || node.name < name)];
    return folders.get(path) ?? (file?.name === name ? file : undefined);
  };
  return { root, files, find };
}

function inListingOrder(a: TreeNode, b: TreeNode): number {
  return Number(Boolean(a.file)) - Number(Boolean(b.file)) || compareText(a.name, b.name);
}

/** The node, then each folder above it. */
export function lineageOf(start: TreeNode): TreeNode[] {
  const lineage: TreeNode[] = [];
  for (let node: TreeNode | undefined = start; node; node = node.parent) lineage.push(node);
  return lineage;
}

/** The nodes at these paths, each after the folders above it. */
export function waysTo({ root, find }: FileTree, paths: readonly string[]): Set<TreeNode> {
  return new Set([root, ...paths.flatMap((path) => lineageOf(find(path) ?? root).reverse())]);
}

/**
 * At least `count` nodes, if there are so many, in the order in which a growing file map should show
 * them: the way to the given paths, then what lies near them or near the top. A long listing gives way
 * to other folders' first entries.
 */
export function revealOrder(
  tree: FileTree,
  paths: readonly string[],
  count: number,
  folding: Folding,
): TreeNode[] {
  const { root } = tree;
  const first = waysTo(tree, paths);
  const near = new Set([...first].map((node) => node.parent ?? root));
  for (let reach = 3; ; reach *= 1.3) {
    const distances = new Map([...near].map((node) => [node, 0]));
    let isComplete = true;
    for (const [node, distance] of distances) {
      if (node !== root && folding(node)) continue;
      const isNear = near.has(node);
      const base = isNear ? Number(node !== root) : distance + (node.name.startsWith(".") ? 2 : 0.5);
      // A folder with one child shares its line with it.
      const step = node.children.length === 1 ? 0 : 1;
      for (const [index, child] of node.children.entries()) {
        if (child.file && folding(child)) continue;
        // Far from the code that is shown, a folder's name tells more than a file's.
        const order = child.file && node !== root ? index / 15 + (isNear ? 0 : 1.5) : index / 50;
        const place = order + Number(child.name.startsWith("."));
        if (base + step + place <= reach) distances.set(child, base + step + place);
        else isComplete = false;
      }
    }
    if (!isComplete && distances.size < count) continue;
    const rest = [...distances].filter(([node]) => !first.has(node)).sort((a, b) => a[1] - b[1]);
    return [...first, ...rest.map(([node]) => node)];
  }
}
