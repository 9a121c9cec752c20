import type { Quotation } from "../table-types.js";

/** One section of an application's overview, which can be written in more or less detail. */
export interface Part {
  name: string;
  note?: string;
  /** The highest level of detail. Levels start at 1, and the text grows with the level. */
  levels: number;
  write(level: number): string;
  /** The unredacted texts that the section may quote. */
  quotations?: Quotation[];
}

/** Creates a section that drops its last lines first. */
export function listPart(name: string, lines: readonly string[]): Part {
  return { name, levels: lines.length, write: (count) => lines.slice(0, count).join("\n") };
}
