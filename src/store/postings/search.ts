import type { TermQuery } from "../../core/corpus.js";
import { SOURCE } from "../../core/file-role.js";
import type { Connection } from "../sqlite.js";
import type { Catalog } from "./catalog.js";
import { Hits, type TermHits } from "./hits.js";
import { type Collection, Matches } from "./scoring.js";
import type { SegmentReader } from "./segment-reader.js";
import { type Field, termId } from "./term-ids.js";

/** For each file of a search, its content's slot in the catalog and its role. */
export interface Searched {
  slots: Int32Array;
  roles: Int32Array;
}

/**
 * Reads the query's postings in these files. Only they count towards the statistics, so the scores are
 * those of an index that holds nothing else. Call it inside the read that brought the catalog up to date.
 */
export function searchContents(
  index: Connection,
  { catalog, segments }: { catalog: Catalog; segments: SegmentReader },
  files: Searched,
  query: TermQuery,
): Matches {
  const collection = collectionOf(catalog, files);
  const slotsById = new Int32Array(catalog.slots.byId.length);
  const ids = catalog.slots.ids.values;
  for (let file = 0; file < files.slots.length; file++) {
    const slot = files.slots[file] as number;
    slotsById[ids[slot] as number] = slot;
  }
  const [hits, listsOf] = [new Hits(slotsById), segments.open(index)];
  const read = (field: Field, terms: Iterable<string>): Map<string, TermHits> => {
    const found = Array.from(terms, (term) => [term, hits.add(listsOf(termId(field, term)))] as const);
    return new Map(found.filter(([, { start, end }]) => end > start));
  };
  const text = read("text", new Set(query.readings.flatMap((reading) => [...reading.keys()])));
  const fields = {
    text,
    name: read("name", query.isTextOnly ? [] : text.keys()),
    definition: read("definition", new Set(query.names)),
  };
  return new Matches(collection, hits, fields, query.readings);
}

function collectionOf({ slots: { end }, kept: lengths }: Catalog, { slots, roles }: Searched): Collection {
  // Identical files count once, and as source code if any of them is.
  const [isIn, isSource] = [new Uint8Array(end), new Uint8Array(end)];
  for (let file = 0; file < slots.length; file++) {
    isIn[slots[file] as number] = 1;
    if (roles[file] === SOURCE) isSource[slots[file] as number] = 1;
  }
  const totals = { documents: 0, sources: 0, chunks: 0, text: 0, sourceText: 0, names: 0 };
  const [texts, names] = [lengths.texts.values, lengths.names.values];
  for (let slot = 1; slot < end; slot++) {
    if (!isIn[slot]) continue;
    totals.documents++;
    totals.chunks += lengths.chunkCount(slot);
    totals.text += texts[slot] as number;
    totals.names += names[slot] as number;
    totals.sources += isSource[slot] as number;
    if (isSource[slot]) totals.sourceText += texts[slot] as number;
  }
  // A copy, since the caller's slots follow the index.
  return { slots: slots.slice(), isSource, lengths, totals };
}
