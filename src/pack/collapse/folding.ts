import { getOrCreate } from "../../core/collections.js";
import type { FileTree, Folding, TreeNode } from "../file-tree.js";
import type { Collapser } from "./collapser.js";

/** A folder is collapsed when all its files are collapsed for the same reason. */
export function foldingOf(collapser: Collapser, { files }: FileTree): Folding {
  const reasonAt = collapser.reasonsAmong(files);
  const [reasons, folded] = [new Map<TreeNode, string | undefined>(), new Map<TreeNode, TreeNode[]>()];
  const judge = ({ start, fileCount }: TreeNode): string | undefined => {
    const reason = fileCount > 0 ? reasonAt(start) : undefined;
    for (let index = start + 1; reason && index < start + fileCount; index++)
      if (reasonAt(index) !== reason) return undefined;
    return reason;
  };
  const reasonFor = (node: TreeNode): string | undefined =>
    node.file || !reasonAt(node.start) ? judge(node) : getOrCreate(reasons, node, () => judge(node));
  return {
    reasonFor,
    within: (folder) => getOrCreate(folded, folder, () => folder.children.filter(reasonFor)),
  };
}
