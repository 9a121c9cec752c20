import { groupBy, sum } from "../core/collections.js";
import type { CorpusFile, Skip } from "../core/files.js";
import { compareText } from "../core/paths.js";
import { plural, printablePath } from "../text/wording.js";
import { totalsOf } from "./file-totals.js";
import type { FileTree, Folding, TreeNode } from "./file-tree.js";

export interface FileNode {
  name: string;
  path: string;
  type: "file" | "directory";
  /** For a folder, whether any file below it is. */
  selected: boolean;
  /** In bytes; for a folder, of all that is below it. */
  size: number;
  language?: string;
  /** Set when the file is not UTF-8. */
  encoding?: string;
  tokens?: number;
  /** The files below a folder, listed or not. */
  fileCount?: number;
  children?: FileNode[];
}

export interface FileMap {
  structure: FileNode[];
  totalFiles: number;
  selectedFiles: number;
  languages: Record<string, number>;
  sizeBytes: number;
  skipped: Skip[];
}

/** How much of a tree to show, and what to say beside each entry. */
export interface TreeView {
  tree: FileTree;
  /** Those of a folder's children that are listed, in their order. */
  shownIn(folder: TreeNode): readonly TreeNode[];
  /** By path: `*` or `+`. */
  marks?: ReadonlyMap<string, string>;
  folding?: Folding;
  /** For files and folders. */
  tokens?: ReadonlyMap<TreeNode, number>;
}

/** `12 files`, or `12 generated files`. */
export function countFiles(count: number, kind?: string): string {
  return plural(count, kind ? `${kind} file` : "file");
}

/** An indented listing. What is not listed is counted, so nothing seems not to exist. */
export function renderFileMap({ tree, shownIn, marks, folding, tokens }: TreeView): string {
  const lines: string[] = [];
  const filesIn = (nodes: readonly TreeNode[]): number => sum(nodes, ({ fileCount }) => fileCount);
  const noted = (label: string, node: TreeNode, isClosed: boolean): string => {
    const notes = [
      isClosed && countFiles(node.fileCount, folding?.reasonFor(node)),
      tokens && plural(tokens.get(node) ?? 0, "token"),
    ];
    return notes.some(Boolean) ? `${label} (${notes.filter(Boolean).join(", ")})` : label;
  };
  const list = (folder: TreeNode, indent: string): void => {
    const shown = shownIn(folder);
    for (let node of shown) {
      let label = node.name;
      for (let [only] = shownIn(node); only && !only.file && node.hasOneChild; [only] = shownIn(node)) {
        label += `/${only.name}`;
        node = only;
      }
      const isOpen = shownIn(node).length > 0;
      const mark = marks?.get(node.path);
      const text = noted(printablePath(label) + (node.file ? "" : "/"), node, !node.file && !isOpen);
      lines.push(indent + text + (mark ? ` ${mark}` : ""));
      if (isOpen) list(node, `${indent}  `);
    }
    const listed = new Set(shown);
    const folded =
      shown.length > 0 && folding ? folding.within(folder).filter((node) => !listed.has(node)) : [];
    for (const [reason, nodes] of groupBy(folded, (node) => folding?.reasonFor(node)))
      lines.push(`${indent}… ${countFiles(filesIn(nodes), reason)}`);
    const hidden = folder.fileCount - filesIn(shown) - filesIn(folded);
    if (hidden > 0) lines.push(`${indent}… ${plural(hidden, shown.length > 0 ? "more file" : "file")}`);
  };
  list(tree.root, "");
  return lines.length > 0 ? `${lines.join("\n")}\n` : "(no files)\n";
}

export function describeFileMap(
  view: TreeView,
  selected: ReadonlySet<TreeNode> | "all",
  skipped: readonly Skip[],
): FileMap {
  const describe = (node: TreeNode): FileNode => {
    const { name, path, file, size, fileCount } = node;
    const common = {
      name,
      path,
      selected: selected === "all" || selected.has(node),
      size,
      ...(view.tokens && { tokens: view.tokens.get(node) }),
    };
    if (!file) return { ...common, type: "directory", fileCount, children: childrenOf(node) };
    return {
      ...common,
      type: "file",
      language: file.language,
      ...(file.encoding && { encoding: file.encoding }),
    };
  };
  const childrenOf = (node: TreeNode): FileNode[] => view.shownIn(node).map(describe);
  const { root, files } = view.tree;
  return {
    structure: childrenOf(root),
    totalFiles: root.fileCount,
    selectedFiles: selected === "all" ? files.length : sum(selected, (node) => Number(Boolean(node.file))),
    languages: countLanguages(files),
    sizeBytes: root.size,
    skipped: [...skipped],
  };
}

/** The commonest first. */
export function countLanguages(files: readonly CorpusFile[]): Record<string, number> {
  const { languages } = totalsOf(files);
  return Object.fromEntries([...languages].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])));
}
