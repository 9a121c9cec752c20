import { countLeading } from "../../core/collections.js";
import type { CodeSymbol } from "../../core/outline.js";

/** Finds the symbol that a line lies inside, without a walk over all of a file's symbols. */
export class EnclosingSymbols {
  /** For each symbol, the index of the nearest earlier symbol that ends later, or -1. */
  readonly #longer: Int32Array;

  /** `symbols` are in source order. */
  constructor(private readonly symbols: readonly CodeSymbol[]) {
    this.#longer = new Int32Array(symbols.length);
    for (const [at, { endLine }] of symbols.entries()) this.#longer[at] = this.#reaching(endLine + 1, at - 1);
  }

  /** The last symbol that starts above this line and reaches it. */
  around(line: number): CodeSymbol | undefined {
    return this.symbols[this.#reaching(line, countLeading(this.symbols, (each) => each.line < line) - 1)];
  }

  #reaching(line: number, from: number): number {
    let at = from;
    while (at >= 0 && (this.symbols[at] as CodeSymbol).endLine < line) at = this.#longer[at] as number;
    return at;
  }
}
