import { getOrCreate } from "../../core/collections.js";
import { type CodeSymbol, isCallable, type LineRange } from "../../core/outline.js";
import { coversLine } from "../../core/ranges.js";
import { type Confidence, keyOf, type Place } from "../../graph/graph.js";
import type { Corpus } from "../../snapshot/corpus.js";
import type { Symbols } from "../../snapshot/symbols.js";
import { Lines } from "../../text/lines.js";
import type { HopKind } from "./hops.js";

/** A symbol, or one chunk of the code outside a file's symbols. */
export interface CallNode {
  place: Place;
  /** The symbol or, if it is overloaded, its first overload. */
  symbol?: CodeSymbol;
  /** One range per overload, starting at its declaration. */
  ranges: LineRange[];
}

/** One way for control to pass from a node to another. */
export interface Call {
  from: CallNode;
  to: CallNode;
  line: number;
  kind: Exclude<HopKind, "start">;
  confidence: Confidence;
  /** The cost is 1 for a certain call, and grows with uncertainty. */
  cost: number;
}

/** Whether the node is executable code, as opposed to a constant or a type. */
export function isRunnable({ symbol }: CallNode): boolean {
  return !symbol || isCallable(symbol.kind) || symbol.kind === "macro";
}

/** Interns the nodes of the loaded files, so that they can be compared by identity and used as keys. */
export class CallNodes {
  readonly #nodes = new Map<string, CallNode>();
  readonly #texts = new Map<string, Promise<Lines>>();

  constructor(
    private readonly corpus: Corpus,
    private readonly symbols: Symbols,
  ) {}

  /** Returns a symbol's node. `place` must have a symbol. */
  of(place: Place): CallNode {
    return getOrCreate(this.#nodes, keyOf(place), () => {
      const ranges = this.symbols.allAt(place).map(({ line, endLine }) => ({ startLine: line, endLine }));
      return { place, symbol: this.symbols.at(place), ranges };
    });
  }

  around(path: string, line: number): CallNode {
    const place = this.symbols.around(path, line);
    if (place.symbol !== undefined) return this.of(place);
    const { chunks } = this.symbols.unit(path).outline;
    const { startLine = line, endLine = line } = chunks.find((chunk) => coversLine([chunk], line)) ?? {};
    return getOrCreate(this.#nodes, `:${startLine} ${path}`, () => ({
      place,
      ranges: [{ startLine, endLine }],
    }));
  }

  /** Returns a file's text. It is not redacted, so none of it may be shown. */
  linesOf(path: string): Promise<Lines> {
    const read = async (): Promise<Lines> => new Lines(await this.corpus.text(this.symbols.unit(path).file));
    return getOrCreate(this.#texts, path, read);
  }
}
