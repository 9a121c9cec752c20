import { required } from "../core/collections.js";
import type { CorpusFile, FileId, FileRef } from "../core/files.js";
import { compareLists } from "../core/list-changes.js";
import { NumberList } from "../core/numbers.js";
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
  /** The keys of the list that this one was edited from, until it has its own. */
  #earlierKeys: DocumentKeys | undefined;
  /** These two are by file id: the file's place in `records`, and its key. */
  readonly #places: Int32Array;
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
      [this.#places, this.#keyColumn] = [base.#places, base.#keyColumn.slice()];
      this.#earlierKeys = base.#keys ?? base.#earlierKeys;
      for (const record of edits)
        this.#put(required(base.table.idOf(record.path), record.path), record, files);
      this.table = new FileTable(files, base.table.paths, { hasSamePaths: true });
      return;
    }
    const places = new NumberList();
    for (let at = 0; at < records.length; at++)
      if ((records[at] as FileRecord).encoding !== null) places.push(at);
    [this.#places, this.#keyColumn] = [places.filled, new Int32Array(places.length * 2)];
    const [files, known] = [[] as CorpusFile[], base ? base.#places.length : 0];
    for (let id = 0, from = 0; id < places.length; id++) {
      const record = this.#recordAt(id);
      while (
        base &&
        from < known &&
        base.#recordAt(from) !== record &&
        base.#recordAt(from).path < record.path
      )
        from++;
      if (base && from < known && base.#recordAt(from) === record) {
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
    this.#keyColumn[id * 2] = key[0];
    this.#keyColumn[id * 2 + 1] = key[1];
    files[id] = file;
  }

  get keys(): DocumentKeys {
    this.#keys ??= new DocumentKeys(this.#keyColumn, this.#earlierKeys);
    this.#earlierKeys = undefined;
    return this.#keys;
  }

  sourceAt(id: FileId): Source {
    return describeSource(this.#recordAt(id), this.table.at(id), this.languages);
  }

  #recordAt(id: FileId): FileRecord {
    return this.records[this.#places[id] as number] as FileRecord;
  }
}

/** The later records of the text files that have changed, unless a file has come, gone or changed its kind. */
function editsBetween(before: readonly FileRecord[], after: readonly FileRecord[]): FileRecord[] | undefined {
  if (before.length !== after.length) return undefined;
  const { added } = compareLists(before, after);
  const isEdit = (at: number): boolean =>
    before[at]?.path === after[at]?.path &&
    (before[at]?.encoding === null) === (after[at]?.encoding === null);
  if (!added.every(isEdit)) return undefined;
  return added.map((at) => after[at] as FileRecord).filter(({ encoding }) => encoding !== null);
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
