import { groupBy } from "../core/collections.js";
import { derive, type Recipe } from "../core/derived.js";
import type { CorpusFile } from "../core/files.js";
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

/** The last layout, which holds for as long as the paths do. An editor asks for the same one after each edit. */
const LAST: Recipe<CorpusFile, { key?: string; shown?: readonly string[]; text?: string }> = {
  make: () => ({}),
  update: (earlier, { hasSamePaths }) => (hasSamePaths ? earlier : {}),
};

/** As much of the tree as fits in the allowance. */
export function layOutMap(
  { tree, marks, paths, allowance }: MapRequest,
  tokenizer: Tokenizer,
  collapser: Collapser,
): { view: TreeView; text: string } {
  const key = JSON.stringify([[...marks], paths, allowance, tokenizer.name, collapser.state]);
  const [last, folding] = [derive(tree.files, LAST, LAST), foldingOf(collapser, tree)];
  const viewsOf = (order: readonly TreeNode[]): ((count: number) => TreeView) => {
    const [ranks, children] = [new Map(order.map((node, rank) => [node, rank])), byFolder(order)];
    const shownAmong = (count: number, folder: TreeNode): TreeNode[] =>
      children.get(folder)?.filter((node) => (ranks.get(node) as number) <= count) ?? [];
    return (count) => ({ tree, marks, folding, shownIn: (folder) => shownAmong(count, folder) });
  };
  if (last.key === key && last.shown && last.text !== undefined)
    return {
      view: viewsOf(last.shown.flatMap((path) => tree.find(path) ?? []))(last.shown.length),
      text: last.text,
    };

  // An entry costs a token for its name, and one for its line's end.
  const order = revealOrder(tree, paths, allowance / 2, folding);
  const viewOf = viewsOf(order);
  const fits = (count: number): boolean => tokenizer.count(renderFileMap(viewOf(count))) <= allowance;
  const count = Number.isFinite(allowance) ? largestFitting(order.length - 1, fits) : order.length;
  const text = renderFileMap(viewOf(count));
  // A pack first lays out an empty map, for the cost of its frame.
  if (count > 0) Object.assign(last, { key, shown: order.slice(0, count + 1).map(({ path }) => path), text });
  return { view: viewOf(count), text };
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
