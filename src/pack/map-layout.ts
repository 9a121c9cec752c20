import { countLeading, getOrCreate } from "../core/collections.js";
import { largestFitting } from "../text/fitting.js";
import type { Tokenizer } from "../tokens/tokenizer.js";
import type { Collapser } from "./collapse/collapser.js";
import { foldingOf } from "./collapse/folding.js";
import { renderFileMap, type TreeView } from "./file-map.js";
import { type FileTree, type Folding, type TreeNode, waysTo } from "./file-tree.js";

interface MapRequest {
  tree: FileTree;
  marks: ReadonlyMap<string, string>;
  /** The paths to show first. */
  paths: readonly string[];
  allowance: number;
}

/** Lays out as much of the tree as fits in the allowance. */
export function layOutMap(
  { tree, marks, paths, allowance }: MapRequest,
  tokenizer: Tokenizer,
  collapser: Collapser,
): { view: TreeView; text: string } {
  const folding = foldingOf(collapser, tree);
  // An entry costs at least one token for its name and one for its line break.
  const order = allowance > 0 ? revealOrder(tree, paths, allowance / 2, folding) : [tree.root];
  const folders = foldersOf(order);
  const viewOf = (count: number): TreeView => ({
    tree,
    marks,
    folding,
    shownIn: (folder) =>
      (folders.get(folder)?.children ?? []).filter(({ rank }) => rank <= count).map(({ node }) => node),
    // The search below renders a dozen maps, and most folders look the same in all of them.
    cached(node: TreeNode, render: () => string): string {
      const folder = folders.get(node) as RevealedFolder;
      return getOrCreate(
        folder.texts,
        countLeading(folder.ranksBelow, (rank) => rank <= count),
        render,
      );
    },
  });
  const fits = (count: number): boolean => tokenizer.count(renderFileMap(viewOf(count))) <= allowance;
  const view = viewOf(Number.isFinite(allowance) ? largestFitting(order.length - 1, fits) : order.length);
  return { view, text: renderFileMap(view) };
}

/** What a growing map can show of one folder. A node's rank is its position in the order of revealing. */
interface RevealedFolder {
  /** The children, in listing order. */
  children: { node: TreeNode; rank: number }[];
  /** The ranks of all nodes below the folder, ascending. */
  ranksBelow: number[];
  /** Caches the folder's listing by the number of those nodes that are shown. */
  texts: Map<number, string>;
}

function foldersOf(order: readonly TreeNode[]): Map<TreeNode | undefined, RevealedFolder> {
  const folders = new Map<TreeNode | undefined, RevealedFolder>();
  for (const node of order)
    if (!node.file) folders.set(node, { children: [], ranksBelow: [], texts: new Map() });
  order.forEach((node, rank) => {
    folders.get(node.parent)?.children.push({ node, rank });
    for (let above = node.parent; above; above = above.parent) folders.get(above)?.ranksBelow.push(rank);
  });
  for (const { children } of folders.values()) children.sort((a, b) => a.node.position - b.node.position);
  return folders;
}

/**
 * Orders at least `count` nodes, if there are that many, as a growing file map should reveal them. The given
 * paths and their ancestors come first, followed by what is near them or near the top. The later entries of a
 * long listing come after the first entries of other folders.
 */
function revealOrder(tree: FileTree, paths: readonly string[], count: number, folding: Folding): TreeNode[] {
  const { root } = tree;
  const start = tree.find(tree.currentFolder ?? "") ?? root;
  const first = waysTo(tree, paths);
  const near = new Set([...first].map((node) => node.parent ?? root)).add(start);
  for (let reach = 3; ; reach *= 1.3) {
    const reached = Array.from(near, (node) => ({ node, distance: 0 }));
    let isComplete = true;
    // The loop also visits what it appends.
    for (const { node, distance } of reached) {
      if (node.file) continue;
      const isNear = near.has(node);
      const base = isNear ? Number(node !== start) : distance + (node.isHidden ? 2 : 0.5);
      // A folder with one child shares its line with it.
      const nearest = base + (node.hasOneChild ? 0 : 1);
      if ((!isComplete && nearest > reach) || (node !== root && node !== start && folding.reasonFor(node)))
        continue;
      const { children } = node;
      for (let index = 0; index < children.length; index++) {
        const child = children[index] as TreeNode;
        // Far from the code that is shown, a folder's name tells more than a file's.
        const order = child.file && node !== start ? index / 15 + (isNear ? 0 : 1.5) : index / 50;
        if (!isComplete && nearest + order > reach) break;
        if (child.file && folding.reasonFor(child)) continue;
        const childDistance = nearest + (order + Number(child.isHidden));
        if (childDistance > reach) isComplete = false;
        else if (!near.has(child)) reached.push({ node: child, distance: childDistance });
      }
    }
    if (!isComplete && reached.length < count) continue;
    const rest = reached.filter(({ node }) => !first.has(node)).sort((a, b) => a.distance - b.distance);
    return [...first, ...rest.map(({ node }) => node)];
  }
}
