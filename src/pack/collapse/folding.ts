import { getOrCreate } from "../../core/collections.js";
import { indexOfPath, rangeBelow } from "../../core/lists.js";
import type { FileTree, Folding, TreeNode } from "../file-tree.js";
import type { Collapser } from "./collapser.js";

/** A folder folds when all that is in it does, for one reason. */
export function foldingOf(collapser: Collapser, { files }: FileTree): Folding {
  const reasonAt = collapser.reasonsAmong(files);
  const [reasons, folded] = [new Map<TreeNode, string | undefined>(), new Map<TreeNode, TreeNode[]>()];
  const judge = ({ file, path }: TreeNode): string | undefined => {
    if (file) return reasonAt(indexOfPath(files, path) ?? -1);
    const [start, end] = rangeBelow(files, path);
    const reason = start < end ? reasonAt(start) : undefined;
    for (let index = start + 1; reason && index < end; index++)
      if (reasonAt(index) !== reason) return undefined;
    return reason;
  };
  const reasonFor = (node: TreeNode): string | undefined => getOrCreate(reasons, node, () => judge(node));
  return {
    reasonFor,
    within: (folder) => getOrCreate(folded, folder, () => folder.children.filter(reasonFor)),
  };
}
