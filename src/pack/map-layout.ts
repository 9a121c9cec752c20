import type { CorpusFile } from "../core/corpus.js";
import { derive, type Recipe } from "../core/derived.js";
import { largestFitting } from "../text/fitting.js";
import type { Tokenizer } from "../text/tokenizer.js";
import type { Collapser } from "./collapse/collapser.js";
import { foldingOf } from "./collapse/folding.js";
import { renderFileMap, type TreeView } from "./file-map.js";
import { byFolder, type FileTree, revealOrder, type TreeNode } from "./file-tree.js";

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
