import { required } from "../../core/collections.js";
import type { TermQuery } from "../../snapshot/corpus.js";
import { Slots } from "../mirror.js";
import { encodeBlocks } from "./blocks.js";
import { Lengths } from "./catalog.js";
import type { PackedList } from "./hits.js";
import type { Matches, Spread } from "./scoring.js";
import { searchContents } from "./search.js";
import { findHeld, type Held, hold } from "./segment-reader.js";
import { type IndexedContent, joinPostings, storedLengths } from "./segments.js";

/** A few contents that are searched as the stored ones are, and never stored. */
export class MemoryIndex {
  readonly #catalog = { slots: new Slots(), kept: new Lengths() };
  readonly #postings: Held;

  constructor(contents: readonly IndexedContent[]) {
    const rows = contents.map((content, at) => ({
      ...content,
      id: at + 1,
      chunkLengths: storedLengths(content),
    }));
    for (const row of rows) this.#catalog.slots.add(row);
    this.#catalog.kept.add(rows);
    this.#postings = hold(encodeBlocks(joinPostings(rows)));
  }

  search(files: { keys: readonly string[]; roles: Int32Array }, query: TermQuery, spread?: Spread): Matches {
    const slots = Int32Array.from(files.keys, (key) => required(this.#catalog.slots.byKey.get(key), key));
    const index = {
      catalog: this.#catalog,
      listsOf: (term: number): PackedList[] => [findHeld(this.#postings, term) ?? []].flat(),
    };
    return searchContents(index, { slots, roles: files.roles, spread }, query);
  }
}
