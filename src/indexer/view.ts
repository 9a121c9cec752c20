import { required } from "../core/collections.js";
import type { CorpusFile, FileId, FileRef } from "../core/files.js";
import { DocumentKeys, documentKey } from "../snapshot/documents.js";
import { FileTable } from "../snapshot/file-table.js";
import type { PathIndex } from "../snapshot/path-index.js";
import type { FileRecord } from "../workspace/file-set.js";
import type { Source } from "./source.js";
import { describeSource, fileOf, grammarFor } from "./source.js";

/** A file set's text files, with the document of each. */
export class SourceList {
  static #lastSerial = 0;
  /** Higher for lists that were made later. */
  readonly serial = ++SourceList.#lastSerial;
  readonly table: FileTable;
  #keys: DocumentKeys | undefined;
  /** These two are by file id. */
  readonly #records: FileRecord[] = [];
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
    const [files, keys] = [[] as CorpusFile[], new Int32Array(records.length * 2)];
    const base = earlier?.languages.join() === languages.join() ? earlier : undefined;
    const known = base ? base.#records : [];
    for (let at = 0, from = 0; at < records.length; at++) {
      const record = records[at] as FileRecord;
      if (record.encoding === null) continue;
      while (from < known.length && known[from] !== record && (known[from] as FileRecord).path < record.path)
        from++;
      const id = files.length;
      this.#records.push(record);
      if (base && known[from] === record) {
        keys[id * 2] = base.#keyColumn[from * 2] as number;
        keys[id * 2 + 1] = base.#keyColumn[from * 2 + 1] as number;
        files.push(base.table.at(from++));
      } else {
        const file = fileOf(record);
        const key = documentKey(record.hash, grammarFor(file, languages));
        keys[id * 2] = key[0];
        keys[id * 2 + 1] = key[1];
        files.push(file);
      }
    }
    this.#keyColumn = keys.subarray(0, files.length * 2);
    this.table = new FileTable(files, paths);
  }

  get keys(): DocumentKeys {
    this.#keys ??= new DocumentKeys(this.#keyColumn);
    return this.#keys;
  }

  sourceAt(id: FileId): Source {
    return describeSource(this.#records[id] as FileRecord, this.table.at(id), this.languages);
  }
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
