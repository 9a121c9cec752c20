import { countLeading, getOrCreate } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { placeOf } from "../core/lists.js";
import { baseName, compareText, folderOf } from "../core/paths.js";
import { totalsOf } from "./file-totals.js";

export interface TreeNode {
  readonly name: string;
  readonly path: string;
  readonly parent?: TreeNode;
  /** Absent for a folder. */
  readonly file?: CorpusFile;
  /** Folders first, then by name. */
  readonly children: readonly TreeNode[];
  /** The index of its first file among the tree's. */
  readonly start: number;
  readonly fileCount: number;
  readonly size: number;
  /** It is told without listing them. */
  readonly hasOneChild: boolean;
}

export interface FileTree {
  root: TreeNode;
  files: readonly CorpusFile[];
  find(path: string): TreeNode | undefined;
}

export interface Folding {
  /** Why a file, or all that is in a folder, gets no line of its own. */
  reasonFor(node: TreeNode): string | undefined;
  /** The children that have a reason. */
  within(folder: TreeNode): readonly TreeNode[];
}

const NO_CHILDREN: readonly TreeNode[] = [];

/** A map shows a few hundred entries of what may be 100,000, so a folder is listed only when it is looked into. */
class Folder implements TreeNode {
  readonly start: number;
  readonly fileCount: number;
  #children: readonly TreeNode[] | undefined;

  constructor(
    private readonly files: readonly CorpusFile[],
    readonly path: string,
    [start, end]: readonly [number, number],
    readonly parent?: TreeNode,
    readonly name = baseName(path),
  ) {
    this.start = start;
    this.fileCount = end - start;
  }

  get hasOneChild(): boolean {
    const [first, last] = [this.start, this.start + this.fileCount - 1];
    const folder = this.#folderAt(first);
    return first === last || (folder !== undefined && folder === this.#folderAt(last));
  }

  get children(): readonly TreeNode[] {
    this.#children ??= this.#list();
    return this.#children;
  }

  get size(): number {
    const { sizesBefore } = totalsOf(this.files);
    return (sizesBefore[this.start + this.fileCount] as number) - (sizesBefore[this.start] as number);
  }

  /** The child that holds a file, unless that is the file itself. */
  #folderAt(index: number): string | undefined {
    const path = this.files[index]?.path ?? "";
    const slash = path.indexOf("/", this.path.length + 1);
    return slash < 0 ? undefined : path.slice(0, slash);
  }

  #list(): TreeNode[] {
    const [folders, leaves] = [[] as TreeNode[], [] as TreeNode[]];
    for (let at = this.start, end = at + this.fileCount; at < end; ) {
      const [start, folder] = [at, this.#folderAt(at)];
      // "0" is the character after "/".
      at = folder === undefined ? at + 1 : placeOf(this.files, `${folder}0`, start, end);
      if (folder === undefined) leaves.push(new Leaf(this.files[start] as CorpusFile, start, this));
      else folders.push(new Folder(this.files, folder, [start, at], this));
    }
    return folders.sort((a, b) => compareText(a.name, b.name)).concat(leaves);
  }
}

class Leaf implements TreeNode {
  readonly children = NO_CHILDREN;
  readonly fileCount = 1;
  readonly hasOneChild = false;

  constructor(
    readonly file: CorpusFile,
    readonly start: number,
    readonly parent: TreeNode,
  ) {}

  get path(): string {
    return this.file.path;
  }

  get name(): string {
    return baseName(this.file.path);
  }

  get size(): number {
    return this.file.size;
  }
}

/** `files` are sorted by path. */
export function buildFileTree(files: readonly CorpusFile[]): FileTree {
  const root = new Folder(files, "", [0, files.length]);
  const folders = new Map<string, TreeNode | undefined>();
  const find = (path: string): TreeNode | undefined => {
    if (path === "") return root;
    const above = folderOf(path);
    const [siblings, name] = [getOrCreate(folders, above, () => find(above))?.children ?? [], baseName(path)];
    const folder = siblings[countLeading(siblings, (node) => !node.file && node.name < name)];
    const file = siblings[countLeading(siblings, (node) => !node.file || node.name < name)];
    return [folder, file].find((node) => node?.path === path);
  };
  return { root, files, find };
}

/** The node, then each folder above it. */
export function lineageOf(start: TreeNode): TreeNode[] {
  const lineage: TreeNode[] = [];
  for (let node: TreeNode | undefined = start; node; node = node.parent) lineage.push(node);
  return lineage;
}

/** The nodes at these paths, each after the folders above it. */
export function waysTo({ root, find }: FileTree, paths: readonly string[]): Set<TreeNode> {
  return new Set([root, ...paths.flatMap((path) => lineageOf(find(path) ?? root).reverse())]);
}
