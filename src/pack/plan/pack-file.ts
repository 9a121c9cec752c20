import type { CommentMode } from "../../config/names.js";
import { getOrCreate, required } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import { type CodeSymbol, type LineRange, type Outline, qualifiedName } from "../../core/outline.js";
import { formatRange } from "../../core/ranges.js";
import { hasKnownComments } from "../../outline/comments/languages.js";
import { canHaveSymbols } from "../../outline/languages.js";
import type { DocumentFeatures } from "../../snapshot/features.js";
import { Lines } from "../../text/lines.js";
import { elideData } from "../../text/long-data.js";
import type { Tokenizer } from "../../tokens/tokenizer.js";
import type { Block, Format } from "../formats/format.js";
import type { TextSource } from "../redacted-corpus.js";
import { Skeleton } from "../skeleton.js";
import { EnclosingSymbols } from "./enclosing-symbols.js";

/** How text is written and counted. */
export interface Style {
  format: Pick<Format, "block">;
  tokenizer: Tokenizer;
  lineNumbers: boolean;
  /** Default: `keep`. */
  comments?: CommentMode;
}

/**
 * The share of comment text that each mode keeps. It is never 0, as the index also counts lines that only look like
 * comments.
 */
const COMMENT_SHARES = { short: 0.4, drop: 0.15 };

/** A file's outline and text, with the token costs of its parts. Each cost is counted once. */
export class PackFile {
  /** Absent while only signatures are wanted. */
  text: Lines | undefined;
  /** The line that `shortenLine` has cut, if any. */
  shortenedLine: number | undefined;
  /** Set when comments are shortened or dropped. The text that it returns keeps the line numbers. */
  trimComments: (() => string) | undefined;
  #trimmed: Lines | undefined;
  #shown: Lines | undefined;
  #enclosing: EnclosingSymbols | undefined;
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

  /** The text as the pack shows it, without long data. */
  get shownLines(): Lines {
    if (this.#shown) return this.#shown;
    const [lines, { path, language }] = [this.#trimmedLines, this.file];
    const text = elideData(lines.text, canHaveSymbols(path, language) || /^(html|xml)$/.test(language));
    this.#shown = text === lines.text ? lines : new Lines(text);
    return this.#shown;
  }

  /** Trimming comments needs a parse, so it is delayed until the lines are needed. */
  get #trimmedLines(): Lines {
    if (!this.trimComments) return this.lines;
    this.#trimmed ??= new Lines(this.trimComments());
    return this.#trimmed;
  }

  lacksComments(ranges: readonly LineRange[]): boolean {
    return ranges.length > 0 && differ(this.#trimmedLines, this.lines, ranges);
  }

  lacksData(ranges: readonly LineRange[]): boolean {
    return ranges.length > 0 && !this.shortenedLine && differ(this.shownLines, this.#trimmedLines, ranges);
  }

  isEmptied(range: LineRange): boolean {
    return differ(this.shownLines, this.lines, [range]) && this.shownLines.slice(range).trim() === "";
  }

  isWhole(ranges: readonly LineRange[]): boolean {
    const [first] = ranges;
    return first?.startLine === 1 && first.endLine >= this.lines.all.endLine && !this.shortenedLine;
  }

  /** Replaces a line with a part of itself. Line numbers do not change. */
  shortenLine(line: number, shorten: (text: string) => string): void {
    const lines = this.shownLines;
    const part = shorten(lines.slice({ startLine: line, endLine: line }).trimEnd());
    const [before, after] = [
      lines.text.slice(0, lines.offsetOf(line)),
      lines.text.slice(lines.offsetOf(line + 1)),
    ];
    const shortened = new Lines(`${before}${part}\n${after}`);
    this.#shown = shortened;
    if (!this.trimComments) this.text = shortened;
    this.shortenedLine = line;
    this.#costs.clear();
  }

  sourceBlock(range: LineRange): Block {
    const { path, language } = this.file;
    const body = this.#body(range);
    if (this.isWhole([range])) return { path, language, body };
    this.#enclosing ??= new EnclosingSymbols(this.outline.symbols);
    const owner = this.#enclosing.around(range.startLine);
    return { path, language, body, lines: formatRange(range), within: owner && qualifiedName(owner) };
  }

  get skeleton(): Skeleton {
    this.#skeleton ??= new Skeleton(this.file, this.outline);
    return this.#skeleton;
  }

  /** The tokens of the whole file, with its label. */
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
    const text = this.shownLines.slice(range);
    if (!this.style.lineNumbers) return text;
    let [line, isEmptied] = [range.startLine - 1, false];
    // With line numbers, lines that held only a comment can be left out, as can the blank lines among them.
    return text.replace(/[^\n]*\n|[^\n]+/g, (each) => {
      line++;
      isEmptied = each === "\n" && (isEmptied || !this.lines.isBlank(line));
      return isEmptied ? "" : `${line}| ${each}`;
    });
  }
}

function differ(a: Lines, b: Lines, ranges: readonly LineRange[]): boolean {
  return a !== b && ranges.some((range) => a.slice(range) !== b.slice(range));
}

/** Loads each file once. */
export class PackFileLoader {
  /** By path, the features of the files that have been ranked. */
  readonly features = new Map<string, DocumentFeatures>();
  readonly #loaded = new Map<string, PackFile>();

  constructor(
    private readonly corpus: TextSource,
    private readonly style: Style,
  ) {}

  /** For estimates: the share of a comment's text that a pack shows of this file. */
  commentShare({ path, language }: CorpusFile): number {
    const { comments = "keep" } = this.style;
    return comments === "keep" || !hasKnownComments(path, language) ? 1 : COMMENT_SHARES[comments];
  }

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
    const { comments = "keep" } = this.style;
    for (const packFile of packFiles) {
      if (packFile.text) continue;
      const { file } = packFile;
      // The text is redacted first. Cutting a comment could leave half of a key, which would not be recognised.
      const text = await this.corpus.text(file, this.features.get(file.path));
      if (comments !== "keep" && hasKnownComments(file.path, file.language)) {
        const { commentTrimmer } = await import("../../outline/comments/trim.js");
        packFile.trimComments = await commentTrimmer(file.path, text, comments, file.language);
      }
      packFile.text = new Lines(text);
    }
    return packFiles;
  }

  async open(file: CorpusFile): Promise<PackFile> {
    return required((await this.withText([file]))[0], file.path);
  }
}
