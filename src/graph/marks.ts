import { hashOf } from "./names.js";
import type { Unit } from "./unit.js";

/** What linking can know of a file without reading its outline. */
export interface Declarations {
  /** The hash of its package's name. */
  namespace: number;
  /**
   * The marks of its entities in rising order, and then the first symbol of each. A mark is the hash of the qualified
   * name, so edits of other symbols leave it alone. If an earlier entity has that number, it is the next free one.
   */
  marks: Int32Array;
}

interface UnitMarks extends Declarations {
  /** 0 for a symbol that is no target. */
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

/** -1 if no symbol has the mark, as for 0, which stands for the file itself. */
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
