import type { CorpusFile } from "../core/files.js";
import { baseName } from "../core/paths.js";
import { fileTreeOf, type TreeNode } from "../pack/file-tree.js";
import type { Corpus } from "../snapshot/corpus.js";

export interface FolderRequest {
  path: string;
  /**
   * Search words. If there are any, the listing holds the files at any depth whose paths contain all of them.
   */
  find: string;
  countTokens(files: readonly CorpusFile[]): Promise<ReadonlyMap<string, number>>;
}

export interface FolderEntry {
  path: string;
  type: "file" | "directory";
  /** The count is 1 for a file. */
  fileCount: number;
  tokens: number;
  /** True if `tokens` is estimated as a quarter of the bytes, because counting would take too long. */
  isEstimate: boolean;
}

export interface Listing {
  /** The entries, folders first. The list is empty if the folder does not exist. */
  entries: FolderEntry[];
  /** The number of entries, which exceeds the listed number if `find` matches many files. */
  total: number;
}

const MAX_FOUND = 500;
/** How much a listing counts exactly, smallest entries first. The counts are then cached. */
const COUNTED = { bytes: 1024 * 1024, files: 500 };
const BYTES_PER_TOKEN = 4;

type Entry = Pick<TreeNode, "path" | "file" | "start" | "fileCount" | "size">;

/** Lists one level of the tree. The cost does not grow with the size of the subfolders. */
export async function listFolder(
  corpus: Corpus,
  { path, find, countTokens }: FolderRequest,
): Promise<Listing> {
  const files = await corpus.files();
  const [folder, words] = [fileTreeOf(files).find(path), find.toLowerCase().split(/\s+/).filter(Boolean)];
  const all = words.length > 0 && folder ? matching(files, folder, words) : (folder?.children ?? []);
  const nodes = words.length > 0 ? all.slice(0, MAX_FOUND) : all;

  const counted = new Map<Entry, readonly CorpusFile[]>();
  const room = { ...COUNTED };
  for (const { node, size } of nodes
    .map((node) => ({ node, size: node.size }))
    .sort((a, b) => a.size - b.size)) {
    if (size > room.bytes || node.fileCount > room.files) continue;
    room.bytes -= size;
    room.files -= node.fileCount;
    counted.set(node, files.slice(node.start, node.start + node.fileCount));
  }
  const counts = await countTokens([...counted.values()].flat());
  const entries = nodes.map(
    (node): FolderEntry => ({
      path: node.path,
      type: node.file ? "file" : "directory",
      fileCount: node.fileCount,
      tokens:
        counted.get(node)?.reduce((total, file) => total + (counts.get(file.path) ?? 0), 0) ??
        Math.ceil(node.size / BYTES_PER_TOKEN),
      isEstimate: !counted.has(node),
    }),
  );
  return { entries, total: all.length };
}

/** Files with the most of the words in their own names come first, and then the shortest paths. */
function matching(files: readonly CorpusFile[], folder: TreeNode, words: readonly string[]): Entry[] {
  const found: (Entry & { inName: number })[] = [];
  for (let start = folder.start; start < folder.start + folder.fileCount; start++) {
    const file = files[start] as CorpusFile;
    const path = file.path.toLowerCase();
    if (!words.every((word) => path.includes(word))) continue;
    const inName = words.filter((word) => baseName(path).includes(word)).length;
    found.push({ path: file.path, file, start, fileCount: 1, size: file.size, inName });
  }
  return found.sort((a, b) => b.inName - a.inName || a.path.length - b.path.length);
}
