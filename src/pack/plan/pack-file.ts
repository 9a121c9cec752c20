import { getOrCreate, required } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import { type CodeSymbol, type LineRange, type Outline, qualifiedName } from "../../core/outline.js";
import { formatRange } from "../../core/ranges.js";
import type { DocumentFeatures } from "../../snapshot/features.js";
import { Lines } from "../../text/lines.js";
import type { Tokenizer } from "../../tokens/tokenizer.js";
import type { Block, Format } from "../formats/format.js";
import type { TextSource } from "../redacted-corpus.js";
import { Skeleton } from "../skeleton.js";

/** How text is written and counted. */
export interface Style {
  format: Pick<Format, "block">;
  tokenizer: Tokenizer;
  lineNumbers: boolean;
}

/** A file's outline and text, with the token costs of its parts. Each cost is counted once. */
export class PackFile {
  /** Absent while only signatures are wanted. */
  text: Lines | undefined;
  /** The line that `shortenLine` has cut, if any. */
  shortenedLine: number | undefined;
  #skeleton: Skeleton | undefined;
  readonly #costs = new Map<string | CodeSymbol, number>();

  constructor(
    readonly file: CorpusFile,
    readonly outline: Outline,
    private readonly style: Style,
  ) {}

  get lines(): Lines {
    return required(this.text, `the text of ${this.file.path}`);
  }

  isWhole(ranges: readonly LineRange[]): boolean {
    const [first] = ranges;
    return first?.startLine === 1 && first.endLine >= this.lines.all.endLine && !this.shortenedLine;
  }

  /** Puts a part of a line in its place. Line numbers stay as they are. */
  shortenLine(line: number, shorten: (text: string) => string): void {
    const { lines } = this;
    const part = shorten(lines.slice({ startLine: line, endLine: line }).trimEnd());
    const [before, after] = [
      lines.text.slice(0, lines.offsetOf(line)),
      lines.text.slice(lines.offsetOf(line + 1)),
    ];
    this.text = new Lines(`${before}${part}\n${after}`);
    this.shortenedLine = line;
    this.#costs.clear();
  }

  sourceBlock(range: LineRange): Block {
    const { path, language } = this.file;
    const body = this.#body(range);
    if (this.isWhole([range])) return { path, language, body };
    const { startLine } = range;
    const owner = this.outline.symbols.findLast(
      ({ line, endLine }) => line < startLine && startLine <= endLine,
    );
    return { path, language, body, lines: formatRange(range), within: owner && qualifiedName(owner) };
  }

  get skeleton(): Skeleton {
    this.#skeleton ??= new Skeleton(this.file, this.outline);
    return this.#skeleton;
  }

  /** With its label. */
  get wholeCost(): number {
    return this.#cost("whole", () => this.style.format.block(this.sourceBlock(this.lines.all)));
  }

  /** What a block costs beyond its body. */
  get labelCost(): number {
    const { path, language } = this.file;
    return this.#cost("label", () =>
      this.style.format.block({ path, language, lines: "100-200", body: "<" }),
    );
  }

  linesCost(range: LineRange): number {
    return this.#cost(formatRange(range), () => this.#body(range));
  }

  signatureCost(symbol: CodeSymbol): number {
    return this.#cost(symbol, () => this.skeleton.linesOf(symbol));
  }

  #cost(key: string | CodeSymbol, text: () => string): number {
    return getOrCreate(this.#costs, key, () => this.style.tokenizer.count(text()));
  }

  #body(range: LineRange): string {
    const text = this.lines.slice(range);
    let line = range.startLine;
    return this.style.lineNumbers ? text.replace(/[^\n]*\n|[^\n]+/g, (each) => `${line++}| ${each}`) : text;
  }
}

/** Loads each file's file once. */
export class PackFileLoader {
  /** By path, the features of the files that have been ranked. */
  readonly features = new Map<string, DocumentFeatures>();
  readonly #loaded = new Map<string, PackFile>();

  constructor(
    private readonly corpus: TextSource,
    private readonly style: Style,
  ) {}

  async withOutlines(files: readonly CorpusFile[]): Promise<PackFile[]> {
    const missing = files.filter(({ path }) => !this.#loaded.has(path));
    const outlines =
      missing.length === 0
        ? []
        : await this.corpus.outlines(
            missing,
            missing.map(({ path }) => this.features.get(path)),
          );
    for (const [index, file] of missing.entries()) {
      this.#loaded.set(file.path, new PackFile(file, required(outlines[index], "an outline"), this.style));
    }
    return files.map(({ path }) => required(this.#loaded.get(path), path));
  }

  async withText(files: readonly CorpusFile[]): Promise<PackFile[]> {
    const packFiles = await this.withOutlines(files);
    for (const packFile of packFiles)
      packFile.text ??= new Lines(
        await this.corpus.text(packFile.file, this.features.get(packFile.file.path)),
      );
    return packFiles;
  }

  async open(file: CorpusFile): Promise<PackFile> {
    return required((await this.withText([file]))[0], file.path);
  }
}
