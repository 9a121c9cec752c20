import { hashOf } from "./names.js";
import type { Unit } from "./unit.js";

/** What linking can know of a file without reading its outline. */
export interface Declarations {
  /** The hash of the file's package name. */
  namespace: number;
  /**
   * The sorted marks of the file's entities, followed by the first symbol of each. A mark
   * identifies an entity across edits of other symbols: it is the hash of the qualified name or,
   * on a collision, the next free number.
   */
  marks: Int32Array;
}

interface UnitMarks extends Declarations {
  /** Each symbol's mark, or 0 if the symbol cannot be a target. */
  bySymbol: Int32Array;
}

const known = new WeakMap<Unit, UnitMarks>();

export function marksOf(unit: Unit): UnitMarks {
  const marks = known.get(unit) ?? computeMarks(unit);
  known.set(unit, marks);
  return marks;
}

function computeMarks({ entities, outline }: Unit): UnitMarks {
  const symbols = new Map<number, number>();
  const bySymbol = new Int32Array(outline.symbols.length);
  for (const entity of entities.values()) {
    const symbol = entity.symbols[0] as number;
    let mark = hashOf(entity.name);
    while (symbols.has(mark)) mark = (mark + 1) | 0 || 1;
    symbols.set(mark, symbol);
    bySymbol[symbol] = mark;
  }
  const marks = new Int32Array(symbols.size * 2);
  marks.set(Int32Array.from(symbols.keys()).sort());
  for (let at = 0; at < symbols.size; at++)
    marks[symbols.size + at] = symbols.get(marks[at] as number) as number;
  return { namespace: hashOf(outline.namespace), marks, bySymbol };
}

/** Returns -1 if no symbol has the mark. That includes the mark 0, which means the file itself. */
export function symbolWithMark(marks: Int32Array, mark: number): number {
  const count = marks.length >> 1;
  for (let low = 0, high = count; low < high; ) {
    const middle = (low + high) >> 1;
    const found = marks[middle] as number;
    if (found === mark) return marks[count + middle] as number;
    if (found < mark) low = middle + 1;
    else high = middle;
  }
  return -1;
}
