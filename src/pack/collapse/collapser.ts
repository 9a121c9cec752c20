import { numbersOf } from "../../core/columns.js";
import { derive } from "../../core/derived.js";
import { isVendored } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { indexOfPath } from "../../core/lists.js";
import type { Run } from "../../core/run.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { hasGeneratedHeader, hasGeneratedName } from "../../text/generated.js";
import type { Selection } from "../select/selection.js";
import { type AttributeLookup, attributeFilesAmong, readAttributes } from "./attributes.js";
import { isOldDoc, newestVersions } from "./old-docs.js";

export type CollapseReason = "generated" | "vendored" | "old documentation";

const REASONS: readonly (CollapseReason | undefined)[] = [
  undefined,
  "generated",
  "vendored",
  "old documentation",
];

/**
 * Tells the files that nobody wrote for this repository as it is now, unless the request names them.
 * A header counts only once `inspect` has read it, which is done for files that are about to be shown.
 */
export class Collapser {
  readonly #named = new Set<CorpusFile>();
  readonly #headers = new Map<CorpusFile, boolean>();
  readonly #byPath = new Map<CorpusFile, CollapseReason | undefined>();

  private constructor(
    private readonly source: { corpus: Corpus; run: Run },
    private readonly attribute: AttributeLookup,
    private readonly newestDocs: ReadonlyMap<string, string>,
    /** Names all that a path's verdict depends on. */
    private readonly key: string,
  ) {}

  static async load(corpus: Corpus, { named, groups }: Selection, run: Run): Promise<Collapser> {
    const files = await corpus.files();
    const [attributeFiles, newestDocs] = [attributeFilesAmong(files), newestVersions(files)];
    const key = JSON.stringify([attributeFiles.map(({ path, hash }) => [path, hash]), ...newestDocs]);
    const collapser = new Collapser(
      { corpus, run },
      await readAttributes(corpus, attributeFiles),
      newestDocs,
      key,
    );
    const pointedAt: (readonly CorpusFile[])[] = [
      named.filter(({ literal }) => literal).map(({ file }) => file),
    ];
    for (const group of groups) if (await collapser.#collapsesAll(group)) pointedAt.push(group);
    for (const file of pointedAt.flat()) collapser.#named.add(file);
    return collapser;
  }

  reasonFor(file: CorpusFile): CollapseReason | undefined {
    if (this.#named.has(file)) return undefined;
    if (!this.#byPath.has(file)) this.#byPath.set(file, this.#judgePath(file.path));
    return this.#byPath.get(file) ?? (this.#headers.get(file) ? "generated" : undefined);
  }

  /** Names all that its verdicts so far depend on, besides the paths. */
  get state(): string {
    const generated = [...this.#headers].flatMap(([{ path }, isGenerated]) => (isGenerated ? path : []));
    return JSON.stringify([this.key, Array.from(this.#named, ({ path }) => path), generated]);
  }

  /** `reasonFor` by a file's index, for a pass over many. `files` are sorted by path. */
  reasonsAmong(files: readonly CorpusFile[]): (index: number) => CollapseReason | undefined {
    const judge = ({ path }: CorpusFile): number => REASONS.indexOf(this.#judgePath(path));
    const byPath = derive(files, this.key, numbersOf(judge, { isByPath: true }));
    const known = [...this.#named, ...this.#headers.keys()];
    const exceptions = new Map(known.map((file) => [indexOfPath(files, file.path), this.reasonFor(file)]));
    const isException = new Uint8Array(files.length);
    for (const index of exceptions.keys()) isException[index ?? -1] = 1;
    return (index) => (isException[index] ? exceptions.get(index) : REASONS[byPath[index] as number]);
  }

  /** Reads these files' headers, and gives the files that are not collapsed. */
  async inspect(files: readonly CorpusFile[]): Promise<CorpusFile[]> {
    const { corpus, run } = this.source;
    for (const file of files) {
      if (this.#named.has(file) || this.#headers.has(file) || this.reasonFor(file)) continue;
      await run.pause();
      const isCleared = this.attribute("generated", file.path) === false;
      this.#headers.set(file, !isCleared && hasGeneratedHeader(await corpus.text(file)));
    }
    return this.keep(files);
  }

  /** The files that are not known to be collapsed. */
  keep(files: readonly CorpusFile[]): CorpusFile[] {
    return files.filter((file) => !this.reasonFor(file));
  }

  /** A folder or a pattern that has nothing else was meant to reach them. */
  async #collapsesAll(group: readonly CorpusFile[]): Promise<boolean> {
    for (const file of group) if ((await this.inspect([file])).length > 0) return false;
    return true;
  }

  #judgePath(path: string): CollapseReason | undefined {
    if (this.attribute("vendored", path) ?? isVendored(path)) return "vendored";
    if (this.attribute("generated", path) ?? hasGeneratedName(path)) return "generated";
    return isOldDoc(path, this.newestDocs) ? "old documentation" : undefined;
  }
}
