import { getOrCreate } from "../../core/collections.js";
import type { Folding, TreeNode } from "../file-tree.js";
import type { Collapser } from "./collapser.js";

/** A folder folds when all that is in it does, for one reason. The first ordinary file settles that. */
export function foldingOf(collapser: Collapser): Folding {
  const folders = new Map<TreeNode, string | undefined>();
  const folding: Folding = (node) => {
    if (node.file) return collapser.reasonFor(node.file);
    return getOrCreate(folders, node, () => {
      const last = node.children.at(-1);
      const reason = last && folding(last);
      return reason && node.children.every((child) => folding(child) === reason) ? reason : undefined;
    });
  };
  return folding;
}
