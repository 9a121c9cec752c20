import { required } from "../core/collections.js";
import type { CorpusFile, FileId, FileRef } from "../core/files.js";
import { DocumentKeys } from "../snapshot/documents.js";
import { FileTable } from "../snapshot/file-table.js";
import type { PathIndex } from "../snapshot/path-index.js";
import type { FileRecord } from "../workspace/file-set.js";
import type { Source } from "./source.js";
import { describeSource, documentKeyOf, fileOf, grammarFor } from "./source.js";

/** A file set's text files, with the document of each. */
export class SourceList {
  static #lastSerial = 0;
  /** Higher for lists that were made later. */
  readonly serial = ++SourceList.#lastSerial;
  readonly table: FileTable;
  #keys: DocumentKeys | undefined;
  /** These two are by file id. */
  readonly #records: FileRecord[];
  readonly #keyColumn: Int32Array;

  /**
   * `languages` limits parsing to those that it names, unless it is empty. Records that `earlier` has too
   * keep their objects and keys, and what `paths` knows is not computed again.
   */
  constructor(
    readonly records: readonly FileRecord[],
    readonly languages: readonly string[],
    { earlier, paths = earlier?.table.paths }: { earlier?: SourceList; paths?: PathIndex } = {},
  ) {
    const base = earlier?.languages.join() === languages.join() ? earlier : undefined;
    const edits = base && editsBetween(base.records, records);
    if (base && edits) {
      // Copying whole columns is many times quicker than a walk over the records.
      const files = base.table.files.slice();
      [this.#records, this.#keyColumn] = [base.#records.slice(), base.#keyColumn.slice()];
      for (const record of edits)
        this.#put(required(base.table.idOf(record.path), record.path), record, files);
      this.table = new FileTable(files, base.table.paths, { hasSamePaths: true });
      return;
    }
    this.#records = records.filter(({ encoding }) => encoding !== null);
    this.#keyColumn = new Int32Array(this.#records.length * 2);
    const [files, known] = [[] as CorpusFile[], base ? base.#records : []];
    for (let id = 0, from = 0; id < this.#records.length; id++) {
      const record = this.#records[id] as FileRecord;
      while (from < known.length && known[from] !== record && (known[from] as FileRecord).path < record.path)
        from++;
      if (base && known[from] === record) {
        this.#keyColumn[id * 2] = base.#keyColumn[from * 2] as number;
        this.#keyColumn[id * 2 + 1] = base.#keyColumn[from * 2 + 1] as number;
        files[id] = base.table.at(from++);
      } else this.#put(id, record, files);
    }
    this.table = new FileTable(files, paths);
  }

  #put(id: FileId, record: FileRecord, files: CorpusFile[]): void {
    const file = fileOf(record);
    const key = documentKeyOf(record, grammarFor(file, this.languages));
    this.#records[id] = record;
    this.#keyColumn[id * 2] = key[0];
    this.#keyColumn[id * 2 + 1] = key[1];
    files[id] = file;
  }

  get keys(): DocumentKeys {
    this.#keys ??= new DocumentKeys(this.#keyColumn);
    return this.#keys;
  }

  sourceAt(id: FileId): Source {
    return describeSource(this.#records[id] as FileRecord, this.table.at(id), this.languages);
  }
}

/** The later records of the text files that have changed, unless a file has come, gone or changed its kind. */
function editsBetween(before: readonly FileRecord[], after: readonly FileRecord[]): FileRecord[] | undefined {
  if (before.length !== after.length) return undefined;
  const edits: FileRecord[] = [];
  for (let at = 0; at < after.length; at++) {
    const old = before[at] as FileRecord;
    const now = after[at] as FileRecord;
    if (old === now) continue;
    if (old.path !== now.path || (old.encoding === null) !== (now.encoding === null)) return undefined;
    if (now.encoding !== null) edits.push(now);
  }
  return edits;
}

/** The files that a request is over. */
export class View {
  readonly table: FileTable;
  readonly files: readonly CorpusFile[];
  readonly serial: number;

  constructor(
    private readonly list: SourceList,
    /** Whether it is the working tree under its usual rules. Merges drop what that view lacks. */
    readonly isPrimary: boolean,
    /** Set when the background keeps the index tidy. Calling it says that there is work. */
    public leaveUpkeep?: () => void,
  ) {
    ({ table: this.table, serial: this.serial } = list);
    this.files = list.table.files;
  }

  get keys(): DocumentKeys {
    return this.list.keys;
  }

  sourceOf({ path }: FileRef): Source {
    return this.list.sourceAt(required(this.table.idOf(path), path));
  }

  sourcesAt(ids: readonly FileId[]): Source[] {
    return ids.map((id) => this.list.sourceAt(id));
  }

  /** One file for each document of these files, or of all. */
  distinct(files?: readonly CorpusFile[]): FileId[] {
    return this.among([...new Set(this.keys.originals)], files);
  }

  /** Those of these originals whose documents some of `files` have. Without `files`, all of them. */
  among(originals: readonly FileId[], files: readonly CorpusFile[] | undefined): FileId[] {
    if (!files || files === this.files) return [...originals];
    const wanted = new Set(
      files.map(({ path }) => this.keys.originals[required(this.table.idOf(path), path)]),
    );
    return originals.filter((id) => wanted.has(id));
  }
}
