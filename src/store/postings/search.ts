import { SOURCE } from "../../core/file-role.js";
import type { TermQuery } from "../../snapshot/corpus.js";
import type { Catalog, Lengths } from "./catalog.js";
import { Hits, type PackedList, type TermHits } from "./hits.js";
import { type Collection, Matches, type Spread } from "./scoring.js";
import { type Field, termId } from "./term-ids.js";

/** For each file of a search, its content's slot in the catalog and its role. */
export interface Searched {
  slots: Int32Array;
  roles: Int32Array;
  /** Given when they are a sample of more. */
  spread?: Spread;
}

type Rows = Pick<Catalog, "slots" | "kept">;

interface Collected extends Pick<Collection, "isSource" | "totals"> {
  /** What it was made from. */
  slots: Int32Array;
  version: number;
  /** 0 for the contents that are not in it. */
  slotsById: Int32Array;
}

/** The last for each catalog. A request searches the same files several times, and so does the next. */
const collections = new WeakMap<Lengths, Collected>();
/** Room for the ids of this many later contents. */
const SPARE_IDS = 4096;

/**
 * Reads the query's postings in these files. Only they count towards the statistics, so the scores are
 * those of an index that holds nothing else. Call it inside the read that brought the catalog up to date.
 */
export function searchContents(
  { catalog, listsOf }: { catalog: Rows; listsOf: (term: number) => PackedList[] },
  files: Searched,
  query: TermQuery,
): Matches {
  const known = collections.get(catalog.kept);
  const isKnown = known?.slots === files.slots && known.version === catalog.slots.version;
  const collected = isKnown ? known : collect(catalog, files, known?.slotsById);
  collections.set(catalog.kept, collected);
  const [{ isSource, totals, slotsById }, { spread }] = [collected, files];
  // A copy, since the caller's slots follow the index.
  const collection = {
    slots: files.slots.slice(),
    isSource,
    lengths: catalog.kept,
    totals: spread ? enlarged(totals, spread) : totals,
    spread,
  };
  const hits = new Hits(slotsById);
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

function enlarged(totals: Collection["totals"], { documents, words }: Spread): Collection["totals"] {
  return {
    documents: totals.documents * documents,
    sources: totals.sources * documents,
    chunks: totals.chunks * words,
    text: totals.text * words,
    sourceText: totals.sourceText * words,
    names: totals.names * words,
  };
}

/** It writes over `spare`. Arrays that outlive a request are freed only by a full collection, and soon force one. */
function collect(
  { slots: { end, ids, version }, kept: lengths }: Rows,
  { slots, roles }: Searched,
  spare: Int32Array | undefined,
): Collected {
  // Identical files count once, and as source code if any of them is.
  const [isSource, idOf] = [new Uint8Array(end), ids.values];
  const lastId = idOf[end - 1] as number;
  const slotsById = spare && spare.length > lastId ? spare.fill(0) : new Int32Array(lastId + SPARE_IDS);
  const [texts, names, firstChunks] = [
    lengths.texts.values,
    lengths.names.values,
    lengths.firstChunks.values,
  ];
  const sums = new Float64Array(6);
  for (let file = 0; file < slots.length; file++) {
    const slot = slots[file] as number;
    if (roles[file] === SOURCE && !isSource[slot]) {
      isSource[slot] = 1;
      (sums[0] as number)++;
      (sums[1] as number) += texts[slot] as number;
    }
    if (slotsById[idOf[slot] as number]) continue;
    slotsById[idOf[slot] as number] = slot;
    (sums[2] as number)++;
    (sums[3] as number) += texts[slot] as number;
    (sums[4] as number) += names[slot] as number;
    (sums[5] as number) += (firstChunks[slot + 1] as number) - (firstChunks[slot] as number);
  }
  const [sources = 0, sourceText = 0, documents = 0, text = 0, nameLength = 0, chunks = 0] = sums;
  const totals = { sources, sourceText, documents, text, names: nameLength, chunks };
  return { slots, version, isSource, totals, slotsById };
}
