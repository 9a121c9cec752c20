import { hash32 } from "../../core/hash.js";

/** Where a term occurs: in the text, among the words of defined names, or as a whole defined name. */
export type Field = "text" | "name" | "definition";

const SEEDS: Record<Field, number> = { text: 0x811c9dc5, name: 0x9e3779b9, definition: 0x7f4a7c15 };

/**
 * Terms are stored as 32-bit FNV-1a hashes, so the index needs no dictionary. Among four million
 * terms about one in a thousand shares its id, which adds a stray match and never hides one.
 */
export function termId(field: Field, term: string): number {
  return hash32(term, SEEDS[field]);
}
