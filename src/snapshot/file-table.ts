import { FILE_ROLES, roleOf } from "../core/file-role.js";
import type { CorpusFile, FileId } from "../core/files.js";
import { indexOfPath } from "../core/lists.js";
import { baseName } from "../core/paths.js";
import { PathIndex, type PathPostings, pathColumn, pathPostings } from "./path-index.js";

const ROLES = pathColumn("role", (path) => FILE_ROLES.indexOf(roleOf(path)));

/** Files by their name, with its extension. */
export const BY_NAME = pathPostings("name", (path) => [baseName(path)]);

/** A snapshot's files. They are sorted by path, and a file's id is its place among them. */
export class FileTable {
  readonly paths: PathIndex;

  /** The path fields that `earlier` has computed are reused for the paths that remain. */
  constructor(
    readonly files: readonly CorpusFile[],
    earlier?: PathIndex,
    { hasSamePaths = false }: { hasSamePaths?: boolean } = {},
  ) {
    const paths = (): string[] => files.map(({ path }) => path);
    this.paths = (hasSamePaths ? earlier : earlier?.next(paths())) ?? new PathIndex(paths());
  }

  /** By file id, the index of its role in `FILE_ROLES`. */
  get roles(): Int32Array {
    return this.paths.column(ROLES);
  }

  at(id: FileId): CorpusFile {
    return this.files[id] as CorpusFile;
  }

  idOf(path: string): FileId | undefined {
    return indexOfPath(this.files, path);
  }

  /** Returns the files that have this key, in path order. */
  find(field: PathPostings, key: string): CorpusFile[] {
    return this.paths.find(field, key).map((id) => this.at(id));
  }

  /** Returns a mask by file id, with 1 for these files. They must be a subset of the table's, in its order. */
  maskOf(some: readonly CorpusFile[]): Uint8Array {
    const { files } = this;
    const mask = new Uint8Array(files.length);
    if (some.length === files.length) return mask.fill(1);
    for (let at = 0, id = 0; at < some.length; at++, id++) {
      const { path } = some[at] as CorpusFile;
      if (files[id]?.path !== path) id = this.idOf(path) as FileId;
      mask[id] = 1;
    }
    return mask;
  }
}
