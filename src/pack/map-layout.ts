import { groupBy } from "../core/collections.js";
import { compareText } from "../core/paths.js";
import { largestFitting } from "../text/fitting.js";
import type { Tokenizer } from "../tokens/tokenizer.js";
import type { Collapser } from "./collapse/collapser.js";
import { foldingOf } from "./collapse/folding.js";
import { renderFileMap, type TreeView } from "./file-map.js";
import { type FileTree, type Folding, type TreeNode, waysTo } from "./file-tree.js";

interface MapRequest {
  tree: FileTree;
  marks: ReadonlyMap<string, string>;
  /** To be shown first. */
  paths: readonly string[];
  allowance: number;
}

/** As much of the tree as fits in the allowance. */
export function layOutMap(
  { tree, marks, paths, allowance }: MapRequest,
  tokenizer: Tokenizer,
  collapser: Collapser,
): { view: TreeView; text: string } {
  const folding = foldingOf(collapser, tree);
  // An entry costs a token for its name, and one for its line's end.
  const order = revealOrder(tree, paths, allowance / 2, folding);
  const [ranks, children] = [new Map(order.map((node, rank) => [node, rank])), byFolder(order)];
  const viewOf = (count: number): TreeView => ({
    tree,
    marks,
    folding,
    shownIn: (folder) => children.get(folder)?.filter((node) => (ranks.get(node) as number) <= count) ?? [],
  });
  const fits = (count: number): boolean => tokenizer.count(renderFileMap(viewOf(count))) <= allowance;
  const view = viewOf(Number.isFinite(allowance) ? largestFitting(order.length - 1, fits) : order.length);
  return { view, text: renderFileMap(view) };
}

/** By folder, those of the nodes that are in it, in the order of its children. */
function byFolder(nodes: readonly TreeNode[]): Map<TreeNode | undefined, TreeNode[]> {
  const groups = groupBy(nodes, ({ parent }) => parent);
  for (const group of groups.values())
    group.sort((a, b) => Number(Boolean(a.file)) - Number(Boolean(b.file)) || compareText(a.name, b.name));
  return groups;
}

/**
 * At least `count` nodes, if there are so many, in the order in which a growing file map should show
 * them: the way to the given paths, then what lies near them or near the top. A long listing gives way
 * to other folders' first entries.
 */
function revealOrder(tree: FileTree, paths: readonly string[], count: number, folding: Folding): TreeNode[] {
  const { root } = tree;
  const first = waysTo(tree, paths);
  const near = new Set([...first].map((node) => node.parent ?? root));
  for (let reach = 3; ; reach *= 1.3) {
    const distances = new Map([...near].map((node) => [node, 0]));
    let isComplete = true;
    for (const [node, distance] of distances) {
      if (node.file) continue;
      const isNear = near.has(node);
      const base = isNear ? Number(node !== root) : distance + (node.name.startsWith(".") ? 2 : 0.5);
      // A folder with one child shares its line with it.
      const step = node.hasOneChild ? 0 : 1;
      if ((!isComplete && base + step > reach) || (node !== root && folding.reasonFor(node))) continue;
      for (const [index, child] of node.children.entries()) {
        // Far from the code that is shown, a folder's name tells more than a file's.
        const order = child.file && node !== root ? index / 15 + (isNear ? 0 : 1.5) : index / 50;
        if (!isComplete && base + step + order > reach) break;
        if (child.file && folding.reasonFor(child)) continue;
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
