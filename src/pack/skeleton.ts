import { required } from "../core/collections.js";
import type { CodeSymbol, Outline } from "../core/outline.js";
import { descriptorOf } from "../outline/languages.js";
import type { Notation, Setting } from "../outline/notation.js";
import { plural } from "../text/wording.js";

/** Writes a file's signatures as code of its own language, each line after its number in the source. */
export class Skeleton {
  readonly #containers = new Set<CodeSymbol | undefined>();
  #knownNotation: Notation | undefined;

  constructor(
    private readonly file: { path: string; language?: string },
    private readonly outline: Outline,
  ) {
    for (const { container } of outline.symbols)
      if (container !== undefined) this.#containers.add(outline.symbols[container]);
  }

  /** Lists the symbol and then each symbol that encloses it. */
  lineage(symbol: CodeSymbol): CodeSymbol[] {
    const container = this.#containerOf(symbol);
    return container ? [symbol, ...this.lineage(container)] : [symbol];
  }

  /** Returns all the lines that one symbol can add to the text. */
  linesOf(symbol: CodeSymbol): string {
    if (!this.#containers.has(symbol)) return this.#opening(symbol, "none");
    return this.#opening(symbol, "shown") + this.#closing(symbol);
  }

  /**
   * Renders the signatures. `shown` must be in source order and include every symbol's container.
   * `hidden` counts the omitted symbols. A container whose first line is shown as source is only named,
   * so that no text appears twice.
   */
  write(shown: readonly CodeSymbol[], hidden: number, isInSource?: (symbol: CodeSymbol) => boolean): string {
    const lines: string[] = [];
    const open: CodeSymbol[] = [];
    const closeUpTo = (container: CodeSymbol | undefined): void => {
      while (open.length > 0 && open.at(-1) !== container) {
        const symbol = open.pop() as CodeSymbol;
        if (!isInSource?.(symbol)) lines.push(this.#closing(symbol));
      }
    };
    for (const [index, symbol] of shown.entries()) {
      closeUpTo(this.#containerOf(symbol));
      const next = shown[index + 1];
      const isOpen = next !== undefined && this.#containerOf(next) === symbol;
      if (isOpen) open.push(symbol);
      const line = isInSource?.(symbol)
        ? this.#numbered(symbol.line, symbol, this.#notation.comment(`in ${symbol.name}`))
        : this.#opening(symbol, isOpen ? "shown" : this.#containers.has(symbol) ? "hidden" : "none");
      // The names of one declaration, as in `a, b int`, share a line.
      if (line !== lines.at(-1)) lines.push(line);
    }
    closeUpTo(undefined);
    const notes = [
      hidden > 0 && `… ${plural(hidden, "more symbol")}`,
      this.outline.problem && `partial: ${this.outline.problem}`,
    ];
    return lines.concat(notes.flatMap((note) => (note ? `${this.#notation.comment(note)}\n` : []))).join("");
  }

  get #notation(): Notation {
    this.#knownNotation ??= required(
      descriptorOf(this.file.path, this.file.language),
      `the language of ${this.file.path}`,
    ).notation;
    return this.#knownNotation;
  }

  #containerOf({ container }: CodeSymbol): CodeSymbol | undefined {
    return container === undefined ? undefined : this.outline.symbols[container];
  }

  #opening(symbol: CodeSymbol, members: Setting["members"]): string {
    const code = this.#notation.line(symbol, { container: this.#containerOf(symbol), members });
    return this.#numbered(symbol.line, symbol, code);
  }

  #closing(symbol: CodeSymbol): string {
    const code = this.#notation.close(symbol);
    return code === undefined ? "" : this.#numbered(symbol.endLine, symbol, code);
  }

  #numbered(line: number, symbol: CodeSymbol, code: string): string {
    return `${line}| ${"  ".repeat(this.lineage(symbol).length - 1)}${code}\n`;
  }
}
