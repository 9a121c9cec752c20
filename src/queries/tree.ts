import type { CorpusFile } from "../core/files.js";
import type { Run } from "../core/run.js";
import { describeFileMap, type FileMap, renderFileMap } from "../pack/file-map.js";
import { fileTreeOf, lineageOf, type TreeNode, waysTo } from "../pack/file-tree.js";
import { chosenFiles, type SelectionRequest, select } from "../pack/select/selection.js";
import { skipsWithin } from "../pack/select/skips.js";
import { fileSpeltLike, folderSpeltLike } from "../pack/select/spelling.js";
import type { Corpus } from "../snapshot/corpus.js";

export interface TreeRequest {
  selection: SelectionRequest;
  /** How many levels to list below the root, or below each named folder. */
  depth: number;
  countTokens?: (files: readonly CorpusFile[]) => Promise<ReadonlyMap<string, number>>;
}

export interface RenderedFileMap extends FileMap {
  text: string;
}

/** Renders the file map of the selected files. */
export async function mapFiles(corpus: Corpus, request: TreeRequest, run: Run): Promise<RenderedFileMap> {
  const selection = await select(corpus, request.selection, run);
  const files = chosenFiles(selection);
  const targets = (selection.keptTo ? [selection.keptTo] : request.selection.targets).map(
    (target) => fileSpeltLike(files, target)?.path ?? folderSpeltLike(files, target) ?? target,
  );
  const { currentFolder = "" } = corpus;
  const tree = { ...fileTreeOf(files), currentFolder };
  const starts = waysTo(tree, targets);
  const named = new Set([tree.root, ...[currentFolder, ...targets].map((path) => tree.find(path))]);
  const shownIn = (folder: TreeNode): readonly TreeNode[] => {
    if (lineageOf(folder).findIndex((each) => named.has(each)) < request.depth) return folder.children;
    return starts.has(folder) ? folder.children.filter((node) => starts.has(node)) : [];
  };

  const counts = await request.countTokens?.(files);
  const tokens = counts && new Map<TreeNode, number>();
  for (const [path, count] of counts ?? []) {
    for (const node of lineageOf(tree.find(path) ?? tree.root))
      tokens?.set(node, (tokens.get(node) ?? 0) + count);
  }

  const skipped = skipsWithin(await corpus.skipped(), targets, files);
  const view = { tree, shownIn, tokens };
  return { text: renderFileMap(view), ...describeFileMap(view, "all", skipped) };
}
