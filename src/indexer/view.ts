import type { BlockFile } from "../core/blocks.js";
import { required } from "../core/collections.js";
import type { CorpusFile, FileId, FileRef } from "../core/files.js";
import { hash32 } from "../core/hash.js";
import { compareLists } from "../core/list-changes.js";
import { descriptorOf, languageOf } from "../outline/languages.js";
import { DocumentKeys } from "../snapshot/documents.js";
import { FileTable } from "../snapshot/file-table.js";
import { PathIndex, pathColumn } from "../snapshot/path-index.js";
import { UTF8 } from "../text/decode.js";
import type { FileRecord } from "../workspace/file-set.js";
import { hashWordOf } from "../workspace/record-columns.js";
import type { Source } from "./source.js";
import { describeSource, documentKeyOf, grammarFor, TextFile } from "./source.js";

/** Files of one type share a language and a grammar, so those are looked up once for each type. */
const FILE_TYPES = pathColumn("type", (path) => hash32(`${languageOf(path)} ${descriptorOf(path)?.name}`));

/** How a file is read. `keyMask` is what its grammar and encoding mix into the second half of its document key. */
interface FileType {
  language: string;
  keyMask: number;
}

/** A file set's text files, with the document of each. */
export class SourceList {
  static #lastSerial = 0;
  /** Higher for lists that were made later. */
  readonly serial = ++SourceList.#lastSerial;
  readonly table: FileTable;
  #keys: DocumentKeys | undefined;
  /** The keys of the list that this one was derived from, kept until its own are built. */
  #earlierKeys: DocumentKeys | undefined;
  /** By file id, the two numbers of its key. */
  readonly #keyColumn: Int32Array;

  /**
   * A non-empty `languages` limits parsing to those languages. Records that are also in `earlier` keep their files and
   * keys, and the path fields in `stored` are reused.
   */
  constructor(
    readonly records: readonly FileRecord[],
    readonly languages: readonly string[],
    { earlier, stored }: { earlier?: SourceList; stored?: BlockFile } = {},
  ) {
    const base = earlier?.languages.join() === languages.join() ? earlier : undefined;
    const edits = base && editsBetween(base.records, records);
    if (base && edits) {
      // Copying whole columns is many times quicker than a walk over the records.
      const files = base.table.files.slice();
      this.#keyColumn = base.#keyColumn.slice();
      this.#earlierKeys = base.#keys ?? base.#earlierKeys;
      for (const record of edits) {
        const id = required(base.table.idOf(record.path), record.path);
        files[id] = this.#add(id, record, typeOf(record, languages));
      }
      this.table = new FileTable(files, base.table.paths, { hasSamePaths: true });
      return;
    }
    const texts = records.filter(({ encoding }) => encoding !== null);
    const paths = texts.map(({ path }) => path);
    const index =
      earlier?.table.paths.next(paths) ?? (stored ? PathIndex.read(stored, paths) : new PathIndex(paths));
    this.#keyColumn = new Int32Array(texts.length * 2);
    const [types, knownTypes] = [index.column(FILE_TYPES), new Map<number, FileType>()];
    const known = (base?.table.files ?? []) as readonly TextFile[];
    let from = 0;
    const files = texts.map((record, id) => {
      while (
        from < known.length &&
        known[from]?.record !== record &&
        (known[from] as TextFile).path < record.path
      )
        from++;
      if (base && known[from]?.record === record) {
        this.#keyColumn[id * 2] = base.#keyColumn[from * 2] as number;
        this.#keyColumn[id * 2 + 1] = base.#keyColumn[from * 2 + 1] as number;
        return known[from++] as TextFile;
      }
      if (!isDecidedByPath(record)) return this.#add(id, record, typeOf(record, languages));
      const type = types[id] as number;
      if (!knownTypes.has(type)) knownTypes.set(type, typeOf(record, languages));
      return this.#add(id, record, knownTypes.get(type) as FileType);
    });
    this.table = new FileTable(files, index, { hasSamePaths: true });
  }

  #add(id: FileId, record: FileRecord, { language, keyMask }: FileType): TextFile {
    this.#keyColumn[id * 2] = hashWordOf(record, 0);
    this.#keyColumn[id * 2 + 1] = hashWordOf(record, 1) ^ keyMask;
    return new TextFile(record, language);
  }

  get keys(): DocumentKeys {
    this.#keys ??= new DocumentKeys(this.#keyColumn, this.#earlierKeys);
    this.#earlierKeys = undefined;
    return this.#keys;
  }

  sourceAt(id: FileId): Source {
    const file = this.table.at(id) as TextFile;
    return describeSource(file.record, file, this.languages);
  }
}

function typeOf(record: FileRecord, languages: readonly string[]): FileType {
  const file = new TextFile(record);
  const key = documentKeyOf(record, grammarFor(file, languages));
  return { language: file.language, keyMask: key[1] ^ hashWordOf(record, 1) };
}

/** Whether the path alone decides how the file is read. */
function isDecidedByPath({ encoding, statedLanguage, declaredLanguage }: FileRecord): boolean {
  return encoding === UTF8 && !statedLanguage && !declaredLanguage;
}

/** Returns the changed text files' new records, or undefined if a file was added, removed or changed its kind. */
function editsBetween(before: readonly FileRecord[], after: readonly FileRecord[]): FileRecord[] | undefined {
  if (before.length !== after.length) return undefined;
  const { added } = compareLists(before, after);
  const isEdit = (at: number): boolean =>
    before[at]?.path === after[at]?.path &&
    (before[at]?.encoding === null) === (after[at]?.encoding === null);
  if (!added.every(isEdit)) return undefined;
  return added.map((at) => after[at] as FileRecord).filter(({ encoding }) => encoding !== null);
}

/** The set of files that a request works on. */
export class View {
  readonly table: FileTable;
  readonly files: readonly CorpusFile[];
  readonly serial: number;

  constructor(
    private readonly list: SourceList,
    /** Whether this is the working tree under its usual rules. Merges drop the documents that this view lacks. */
    readonly isPrimary: boolean,
    /** Set when the background maintains the index. Calling it signals that there is work to do. */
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
    const [{ originals }, ids] = [this.keys, [] as FileId[]];
    for (let id = 0; id < originals.length; id++) if (originals[id] === id) ids.push(id);
    return this.among(ids, files);
  }

  /** Keeps the originals whose documents belong to one of `files`. Without `files`, it keeps all. */
  among(originals: readonly FileId[], files: readonly CorpusFile[] | undefined): FileId[] {
    if (!files || files === this.files) return [...originals];
    const wanted = new Set(
      files.map(({ path }) => this.keys.originals[required(this.table.idOf(path), path)]),
    );
    return originals.filter((id) => wanted.has(id));
  }
}
