import { required } from "../../core/collections.js";
import type { CorpusFile, FileId } from "../../core/files.js";
import type { Run } from "../../core/run.js";
import type { Corpus } from "../../snapshot/corpus.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { hasGeneratedText } from "../../text/generated.js";
import type { Selection } from "../select/selection.js";
import type { Attributes } from "./attributes.js";
import type { CollapseReason, PathReasons } from "./path-reasons.js";
import { GENERATED, loadPathReasons, REASONS } from "./path-reasons.js";

/**
 * Identifies the files to collapse: generated code, vendored code and old documentation, unless the
 * request names them. A file's header is considered only once it has been read, which happens when
 * the file is about to be shown.
 */
export class Collapser {
  /**
   * For each file id, an index into `REASONS`, or 0 if the file is not known to be
   * collapsed. Only this class writes it.
   */
  readonly collapsed: Uint8Array;
  /** The files that a header can no longer collapse, because they are named or their header has been read. */
  readonly #settled = new Set<FileId>();
  readonly #attributes: Attributes;

  private constructor(
    private readonly source: { corpus: Corpus; run: Run },
    private readonly table: FileTable,
    { codes, attributes }: PathReasons,
  ) {
    this.collapsed = codes.slice();
    this.#attributes = attributes;
  }

  static async load(corpus: Corpus, { named, groups }: Selection, run: Run): Promise<Collapser> {
    const collapser = new Collapser({ corpus, run }, await corpus.table(), await loadPathReasons(corpus));
    const pointedAt: (readonly CorpusFile[])[] = [
      named.filter(({ literal }) => literal).map(({ file }) => file),
    ];
    for (const group of groups) if (await collapser.#collapsesAll(group)) pointedAt.push(group);
    for (const file of pointedAt.flat()) {
      const id = collapser.#idOf(file);
      collapser.collapsed[id] = 0;
      collapser.#settled.add(id);
    }
    return collapser;
  }

  reasonFor(file: CorpusFile): CollapseReason | undefined {
    return REASONS[this.collapsed[this.#idOf(file)] as number];
  }

  /**
   * Returns `reasonFor` as a function of an index into `files`, which is faster for a pass over many files.
   */
  reasonsAmong(files: readonly CorpusFile[]): (index: number) => CollapseReason | undefined {
    if (files === this.table.files) return (id) => REASONS[this.collapsed[id] as number];
    return (index) => this.reasonFor(files[index] as CorpusFile);
  }

  /**
   * Records what a file's header says. A named file, or a file that
   * `.gitattributes` exempts, is not collapsed.
   */
  recordHeader(id: FileId, isGenerated: boolean): void {
    if (!this.#needsHeader(id)) return;
    this.#settled.add(id);
    if (isGenerated && this.#attributes.get("generated", this.table.at(id).path) !== false)
      this.collapsed[id] = GENERATED;
  }

  /** Reads these files' headers, and returns the files that are not collapsed. */
  async inspect(files: readonly CorpusFile[]): Promise<CorpusFile[]> {
    const { corpus, run } = this.source;
    for (const file of files) {
      const id = this.#idOf(file);
      if (!this.#needsHeader(id)) continue;
      await run.pause();
      this.recordHeader(id, hasGeneratedText(await corpus.text(file)));
    }
    return this.keep(files);
  }

  /** The files that are not known to be collapsed. */
  keep(files: readonly CorpusFile[]): CorpusFile[] {
    const reasonAt = this.reasonsAmong(files);
    return files.filter((_, index) => !reasonAt(index));
  }

  /** If a folder or pattern matches only collapsed files, the user must have wanted them. */
  async #collapsesAll(group: readonly CorpusFile[]): Promise<boolean> {
    for (const file of group) if ((await this.inspect([file])).length > 0) return false;
    return true;
  }

  #needsHeader(id: FileId): boolean {
    return this.collapsed[id] === 0 && !this.#settled.has(id);
  }

  #idOf({ path }: CorpusFile): FileId {
    return required(this.table.idOf(path), path);
  }
}
