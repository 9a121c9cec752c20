import { groupBy, sum } from "../core/collections.js";
import { relativePath } from "../core/current-folder.js";
import type { CorpusFile, Skip } from "../core/files.js";
import { compareText } from "../core/paths.js";
import { upwardsFrom } from "../graph/locations.js";
import { plural, printablePath } from "../text/wording.js";
import { type FileTree, type Folding, fileTreeOf, type TreeNode, totalsOf } from "./file-tree.js";

export interface FileNode {
  name: string;
  path: string;
  type: "file" | "directory";
  /** A folder is selected if any file below it is. */
  selected: boolean;
  /** The size in bytes. For a folder, this is the total of the files below it. */
  size: number;
  language?: string;
  /** Set when the file is not UTF-8. */
  encoding?: string;
  tokens?: number;
  /** The number of files below a folder, whether or not they are listed. */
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
  /** Returns the children of a folder that are listed, in order. */
  shownIn(folder: TreeNode): readonly TreeNode[];
  /** The mark `*` or `+` for each marked path. */
  marks?: ReadonlyMap<string, string>;
  folding?: Folding;
  /** The token counts of files and folders. */
  tokens?: ReadonlyMap<TreeNode, number>;
  /** May return a folder's listing from an earlier view that showed the same entries. */
  cached?(folder: TreeNode, render: () => string): string;
}

/** Formats a count such as `12 files` or `12 generated files`. */
export function countFiles(count: number, kind?: string): string {
  return plural(count, kind ? `${kind} file` : "file");
}

/** Renders an indented listing. Unlisted files are counted, so that the reader knows that they exist. */
export function renderFileMap(view: TreeView): string {
  const texts = levelsOf(view).map((level) => {
    const { name, folder, shown, fileCount, below } = level;
    if (name === undefined) return renderListing(view, folder, shown, "");
    if (shown.length === 0) return `${name}/ (${countFiles(fileCount)})\n`;
    return `${name}/\n${renderListing(view, folder, shown, "  ", below)}`;
  });
  return texts.join("") || "(no files)\n";
}

/** The current folder, or one of its ancestors without the child that leads to it. */
interface Level {
  /** A relative path such as `../..`. It is absent for the current folder. */
  name?: string;
  folder: TreeNode;
  below?: TreeNode;
  shown: readonly TreeNode[];
  fileCount: number;
}

/**
 * A map starts at the current folder and works outwards, so that its names form paths that are valid there.
 */
function levelsOf({ tree, shownIn }: TreeView): Level[] {
  const levels: Level[] = [];
  let below: TreeNode | undefined;
  for (const path of upwardsFrom(tree.currentFolder ?? "")) {
    const folder = tree.find(path);
    if (!folder) continue;
    const name = path === (tree.currentFolder ?? "") ? undefined : relativePath(tree, path);
    const shown = shownIn(folder).filter((node) => node !== below);
    const fileCount = folder.fileCount - (below?.fileCount ?? 0);
    if (fileCount > 0) levels.push({ name, folder, below, shown, fileCount });
    below = folder;
  }
  return levels;
}

function renderListing(
  view: TreeView,
  folder: TreeNode,
  shown: readonly TreeNode[],
  indent: string,
  except?: TreeNode,
): string {
  const { folding } = view;
  let text = "";
  let hidden = folder.fileCount - (except?.fileCount ?? 0);
  for (const node of shown) {
    text += renderEntry(view, node, indent);
    hidden -= node.fileCount;
  }
  const collapsed = shown.length > 0 ? folding?.within(folder) : undefined;
  if (collapsed?.length) {
    const listed = new Set(shown);
    const unlisted = collapsed.filter((node) => !listed.has(node) && node !== except);
    for (const [reason, nodes] of groupBy(unlisted, (node) => folding?.reasonFor(node))) {
      const count = sum(nodes, ({ fileCount }) => fileCount);
      text += `${indent}… ${countFiles(count, reason)}\n`;
      hidden -= count;
    }
  }
  return hidden > 0 ? `${text}${indent}… ${plural(hidden, shown.length > 0 ? "more file" : "file")}\n` : text;
}

function renderEntry(view: TreeView, entry: TreeNode, indent: string): string {
  if (entry.file) return indent + renderLine(view, entry, printablePath(entry.name), "");
  const render = (): string => {
    let [folder, label, shown] = [entry, entry.name, view.shownIn(entry)];
    // A folder that holds only another folder shares its line with it.
    while (shown[0] && !shown[0].file && folder.hasOneChild) {
      folder = shown[0];
      label += `/${folder.name}`;
      shown = view.shownIn(folder);
    }
    const note = shown.length > 0 ? "" : countFiles(folder.fileCount, view.folding?.reasonFor(folder));
    const line = indent + renderLine(view, folder, `${printablePath(label)}/`, note);
    return shown.length > 0 ? line + renderListing(view, folder, shown, `${indent}  `) : line;
  };
  return view.cached?.(entry, render) ?? render();
}

function renderLine({ marks, tokens }: TreeView, node: TreeNode, label: string, note: string): string {
  const notes = tokens ? `${note && `${note}, `}${plural(tokens.get(node) ?? 0, "token")}` : note;
  const mark = marks?.get(node.path);
  return `${label}${notes && ` (${notes})`}${mark ? ` ${mark}` : ""}\n`;
}

export function describeFileMap(
  view: TreeView,
  selection: ReadonlySet<TreeNode> | "all",
  skipped: readonly Skip[],
): FileMap {
  // Plain literals are used because spreading takes ten times as long and a tree can have 100,000 nodes.
  const describe = (node: TreeNode): FileNode => {
    const { name, path, file, size, fileCount } = node;
    const selected = selection === "all" || selection.has(node);
    const described: FileNode = file
      ? { name, path, selected, size, type: "file", language: file.language }
      : { name, path, selected, size, type: "directory", fileCount, children: childrenOf(node) };
    if (view.tokens) described.tokens = view.tokens.get(node);
    if (file?.encoding) described.encoding = file.encoding;
    return described;
  };
  const childrenOf = (node: TreeNode): FileNode[] => view.shownIn(node).map(describe);
  const describeLevel = ({ name, folder, below, shown, fileCount }: Level): FileNode[] => {
    const children = shown.map(describe);
    if (name === undefined) return children;
    const selected = children.some((child) => child.selected);
    const size = folder.size - (below?.size ?? 0);
    const tokens = view.tokens && {
      tokens: sum(folder.children, (node) => (node === below ? 0 : (view.tokens?.get(node) ?? 0))),
    };
    return [{ name, path: folder.path, selected, size, type: "directory", fileCount, children, ...tokens }];
  };
  const { files } = view.tree;
  return {
    structure: levelsOf(view).flatMap(describeLevel),
    ...describeTotals(files),
    selectedFiles: selection === "all" ? files.length : sum(selection, (node) => Number(Boolean(node.file))),
    skipped: [...skipped],
  };
}

export function describeTotals(
  files: readonly CorpusFile[],
): Pick<FileMap, "totalFiles" | "languages" | "sizeBytes"> {
  return {
    totalFiles: files.length,
    languages: countLanguages(files),
    sizeBytes: fileTreeOf(files).root.size,
  };
}

/** Counts the files in each language, most common first. */
export function countLanguages(files: readonly CorpusFile[]): Record<string, number> {
  const { languages } = totalsOf(files);
  return Object.fromEntries([...languages].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])));
}
