import { countLeading } from "../core/collections.js";
import type { FromFolder } from "../core/current-folder.js";
import type { CorpusFile } from "../core/files.js";
import { placeOf } from "../core/lists.js";
import { baseName, compareText } from "../core/paths.js";

export interface TreeNode {
  readonly name: string;
  readonly path: string;
  readonly parent?: TreeNode;
  /** A folder has no file. */
  readonly file?: CorpusFile;
  /** The children, with folders first and then by name. */
  readonly children: readonly TreeNode[];
  /** The index of the node's first file in the tree's `files`. */
  readonly start: number;
  readonly fileCount: number;
  readonly size: number;
  /** The node's index among its parent's children. */
  readonly position: number;
  /** Whether the name starts with a dot. */
  readonly isHidden: boolean;
  /** This is known without listing the children. */
  readonly hasOneChild: boolean;
}

/** A tree of files. If it has a current folder, its map starts there. */
export interface FileTree extends FromFolder {
  root: TreeNode;
  files: readonly CorpusFile[];
  find(path: string): TreeNode | undefined;
}

export interface Folding {
  /** Returns the reason why a file, or everything in a folder, is collapsed instead of listed. */
  reasonFor(node: TreeNode): string | undefined;
  /** Returns the collapsed children of a folder. */
  within(folder: TreeNode): readonly TreeNode[];
}

const NO_CHILDREN: readonly TreeNode[] = [];

/** A map shows a few hundred of perhaps 100,000 entries, so a folder's children are listed lazily. */
class Node implements TreeNode {
  readonly name: string;
  readonly isHidden: boolean;
  readonly hasOneChild: boolean;
  position = 0;
  #children: readonly TreeNode[] | undefined;

  constructor(
    private readonly files: readonly CorpusFile[],
    readonly path: string,
    readonly start: number,
    readonly fileCount: number,
    readonly parent?: TreeNode,
    readonly file?: CorpusFile,
  ) {
    this.name = baseName(path);
    this.isHidden = this.name.startsWith(".");
    const folder = file ? undefined : this.#folderAt(start);
    this.hasOneChild =
      !file &&
      (fileCount === 1 || (folder !== undefined && folder === this.#folderAt(start + fileCount - 1)));
  }

  get children(): readonly TreeNode[] {
    this.#children ??= this.file ? NO_CHILDREN : this.#list();
    return this.#children;
  }

  get size(): number {
    if (this.file) return this.file.size;
    const { sizesBefore } = totalsOf(this.files);
    return (sizesBefore[this.start + this.fileCount] as number) - (sizesBefore[this.start] as number);
  }

  /** Returns the child folder that holds a file, or undefined if the file is a direct child. */
  #folderAt(index: number): string | undefined {
    const path = this.files[index]?.path ?? "";
    const slash = path.indexOf("/", this.path.length + 1);
    return slash < 0 ? undefined : path.slice(0, slash);
  }

  #list(): TreeNode[] {
    const { files } = this;
    const folders: Node[] = [];
    const leaves: Node[] = [];
    for (let at = this.start, end = at + this.fileCount; at < end; ) {
      const start = at;
      const folder = this.#folderAt(at);
      const file = files[at] as CorpusFile;
      // "0" is the character after "/".
      at = folder === undefined ? at + 1 : placeOf(files, `${folder}0`, start, end);
      if (folder === undefined) leaves.push(new Node(files, file.path, start, 1, this, file));
      else folders.push(new Node(files, folder, start, at - start, this));
    }
    const children = folders.sort((a, b) => compareText(a.name, b.name)).concat(leaves);
    for (let position = 0; position < children.length; position++)
      (children[position] as Node).position = position;
    return children;
  }
}

/** Trees are cached, so that folders listed for one request serve the next until an edit makes a new list. */
const trees = new WeakMap<readonly CorpusFile[], FileTree>();

/** `files` must be sorted by path. */
export function fileTreeOf(files: readonly CorpusFile[]): FileTree {
  const known = trees.get(files);
  if (known) return known;
  const root = new Node(files, "", 0, files.length);
  const find = (path: string): TreeNode | undefined => {
    let node: TreeNode | undefined = root;
    for (const name of path === "" ? [] : path.split("/")) node = node && childNamed(node, name);
    return node;
  };
  const tree = { root, files, find };
  trees.set(files, tree);
  return tree;
}

function childNamed({ children }: TreeNode, name: string): TreeNode | undefined {
  const folder = children[countLeading(children, (node) => !node.file && node.name < name)];
  if (folder?.name === name) return folder;
  const file = children[countLeading(children, (node) => !node.file || node.name < name)];
  return file?.name === name ? file : undefined;
}

/** Lists the node and then each folder above it. */
export function lineageOf(start: TreeNode): TreeNode[] {
  const lineage: TreeNode[] = [];
  for (let node: TreeNode | undefined = start; node; node = node.parent) lineage.push(node);
  return lineage;
}

/** Returns the nodes at these paths, each preceded by its ancestors. */
export function waysTo({ root, find }: FileTree, paths: readonly string[]): Set<TreeNode> {
  return new Set([root, ...paths.flatMap((path) => lineageOf(find(path) ?? root).reverse())]);
}

/** Totals over a list of files. */
interface FileTotals {
  /** At each index, the total size of the earlier files. */
  sizesBefore: Float64Array;
  /** The number of files in each language. */
  languages: ReadonlyMap<string, number>;
}

const known = new WeakMap<readonly CorpusFile[], FileTotals>();

/** Lists are immutable, so the totals are cached until the next edit. */
export function totalsOf(files: readonly CorpusFile[]): FileTotals {
  const totals = known.get(files) ?? addUp(files);
  known.set(files, totals);
  return totals;
}

function addUp(files: readonly CorpusFile[]): FileTotals {
  const [sizesBefore, languages] = [new Float64Array(files.length + 1), new Map<string, number>()];
  for (let at = 0, size = 0; at < files.length; ) {
    // Adjacent files usually share a language, so a whole run of them costs one lookup.
    const start = at;
    const { language } = files[at] as CorpusFile;
    for (let file = files[at]; file?.language === language; file = files[at]) {
      size += file.size;
      sizesBefore[++at] = size;
    }
    languages.set(language, (languages.get(language) ?? 0) + at - start);
  }
  return { sizesBefore, languages };
}
