import type { CorpusFile, FileId } from "../core/files.js";
import { isCallable, type LineRange } from "../core/outline.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { DocumentFeatures } from "../snapshot/features.js";
import type { ChunkSignal } from "./signals.js";

/** A function or method, with the range of its chunk indexes. `to` is exclusive. */
export interface FunctionChunks {
  symbol: number;
  from: number;
  to: number;
}

/** Allocating a typed array costs more than filling it, so several columns share one allocation. */
const COLUMNS_PER_BLOCK = 16;
const NO_VALUES = new Float64Array(0);

/** A file on the shortlist: its features, and what this search has measured of its chunks. */
export class CandidateFile {
  readonly columns = new Map<ChunkSignal, Float64Array>();
  #spare = NO_VALUES;
  #functions: FunctionChunks[] | undefined;
  #text: Promise<string> | undefined;

  constructor(
    readonly id: FileId,
    readonly file: CorpusFile,
    readonly features: DocumentFeatures,
    private readonly corpus: Pick<Corpus, "text">,
  ) {}

  /** Reads the file, once. */
  text(): Promise<string> {
    this.#text ??= this.corpus.text(this.file);
    return this.#text;
  }

  get functions(): readonly FunctionChunks[] {
    if (this.#functions) return this.#functions;
    const { features } = this;
    const { symbolStartLines, symbolEndLines } = features.columns;
    const functions: FunctionChunks[] = [];
    for (let symbol = 0; symbol < symbolEndLines.length; symbol++) {
      if (!isCallable(features.kindOf(symbol))) continue;
      const from = features.chunkAt(symbolStartLines[symbol] as number);
      const to = Math.min(features.chunkAt(symbolEndLines[symbol] as number) + 1, features.chunkCount);
      functions.push({ symbol, from, to });
    }
    this.#functions = functions;
    return functions;
  }

  column(signal: ChunkSignal): Float64Array {
    let column = this.columns.get(signal);
    if (!column) {
      const count = this.features.chunkCount;
      if (this.#spare.length < count) this.#spare = new Float64Array(count * COLUMNS_PER_BLOCK);
      [column, this.#spare] = [this.#spare.subarray(0, count), this.#spare.subarray(count)];
      this.columns.set(signal, column);
    }
    return column;
  }

  /** Raises the signal to at least `value` for each chunk on these lines. */
  measure(signal: ChunkSignal, lines: LineRange | number, value: number): void {
    if (value === 0) return;
    const { features } = this;
    const from = features.chunkAt(typeof lines === "number" ? lines : lines.startLine);
    const last = typeof lines === "number" ? from : features.chunkAt(lines.endLine);
    raise(this.column(signal), from, last + 1, value);
  }
}

/** Makes the values from `from` up to `to` at least `value`. */
export function raise(column: Float64Array, from: number, to: number, value: number): void {
  for (let at = from; at < to && at < column.length; at++)
    if (value > (column[at] as number)) column[at] = value;
}
