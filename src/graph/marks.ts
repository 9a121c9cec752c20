import type { FileId } from "../core/files.js";
import { DEFINITION, WIDTHS } from "./file-links.js";
import type { LinkSet } from "./link-set.js";
import { hashOf } from "./names.js";
import { isType, type Unit } from "./unit.js";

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
  /** The first symbols of the entities that are types, in order. */
  readonly types: Int32Array;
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
  const types: number[] = [];
  for (const entity of entities.values()) {
    const symbol = entity.symbols[0] as number;
    let mark = hashOf(entity.name);
    while (symbols.has(mark)) mark = (mark + 1) | 0 || 1;
    symbols.set(mark, symbol);
    bySymbol[symbol] = mark;
    if (isType(entity)) types.push(symbol);
  }
  const marks = new Int32Array(symbols.size * 2);
  marks.set(Int32Array.from(symbols.keys()).sort());
  for (let at = 0; at < symbols.size; at++)
    marks[symbols.size + at] = symbols.get(marks[at] as number) as number;
  return { namespace: hashOf(outline.namespace), marks, types: Int32Array.from(types), bySymbol };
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

/** Returns the mark of an entity's first symbol. */
export function markOfSymbol(declarations: Declarations | UnitMarks, symbol: number): number {
  if ("bySymbol" in declarations) return declarations.bySymbol[symbol] as number;
  const { marks } = declarations;
  const count = marks.length >> 1;
  return marks[marks.indexOf(symbol, count) - count] as number;
}

/** Reads the declarations of a linked file. */
export function declarationsIn(set: LinkSet, file: FileId): Declarations {
  let types: Int32Array | undefined;
  return {
    namespace: set.field("namespace", file),
    marks: set.list("marks", file),
    // The list is long, and few lookups need it.
    get types(): Int32Array {
      types ??= set
        .list("definitions", file)
        .filter((value, at) => at % WIDTHS.definitions === 1 && value & DEFINITION.type)
        .map((value) => value >> DEFINITION.bits);
      return types;
    },
  };
}
