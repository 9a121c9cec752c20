import { getOrCreate } from "../core/collections.js";
import { hash32 } from "../core/hash.js";
import type { ResolvedImport } from "./graph.js";
import { isTelling } from "./guesses.js";
import type { LinkedFile } from "./link-file.js";
import { lastName, type Unit } from "./unit.js";

export interface LinkIdentity {
  /** Stays with a path for as long as it exists. */
  id: number;
  path: string;
  /** Names the content and the code that outlined it. */
  key: string;
  /** A hash of all that other files' links can depend on. An edit inside a function seldom changes it. */
  surface: string;
}

const LISTS = ["imports", "probes", "targets", "defined", "loose", "words"] as const;
/** The end of each of the lists. */
const HEADER: number = LISTS.length;
export const TARGET_WIDTH = 3;

type Lists = Record<(typeof LISTS)[number] | "looseCounts", ArrayLike<number>>;

/** What is kept of one file's links, in one array. Lines are not: linking the file again gives them. */
export class FileLinks implements LinkIdentity {
  readonly id: number;
  readonly path: string;
  readonly key: string;
  readonly surface: string;

  constructor(
    identity: LinkIdentity,
    readonly data: Uint32Array,
  ) {
    ({ id: this.id, path: this.path, key: this.key, surface: this.surface } = identity);
  }

  /** See `packImports`. */
  get imports(): Uint32Array {
    return this.#list(0);
  }

  get probes(): Uint32Array {
    return this.#list(1);
  }

  /** Three numbers for each target: its file's id, its symbol's mark or else 0, and its `tally`. */
  get targets(): Uint32Array {
    return this.#list(2);
  }

  /** For each symbol the hash of its name, or 0 for one that is no target. */
  get defined(): Uint32Array {
    return this.#list(3);
  }

  /** The hashes of the names that only a guess can place. */
  get loose(): Uint32Array {
    return this.#list(4);
  }

  /** The hashes of the names that linking looked up, in any file. */
  get words(): Uint32Array {
    return this.#list(5);
  }

  /** How many mentions of each of `loose` are telling. */
  get looseCounts(): Uint8Array {
    const { data } = this;
    const length = (data[4] as number) - (data[3] as number);
    return new Uint8Array(data.buffer, data.byteOffset + 4 * (data[HEADER - 1] as number), length);
  }

  #list(place: number): Uint32Array {
    return this.data.subarray(place === 0 ? HEADER : this.data[place - 1], this.data[place]);
  }
}

function pack(lists: Lists): Uint32Array {
  const { looseCounts } = lists;
  const end = LISTS.reduce((total, name) => total + lists[name].length, HEADER);
  const data = new Uint32Array(end + Math.ceil(looseCounts.length / 4));
  let start = HEADER;
  for (const [place, name] of LISTS.entries()) {
    data.set(lists[name], start);
    data[place] = start += lists[name].length;
  }
  new Uint8Array(data.buffer, end * 4, looseCounts.length).set(looseCounts);
  return data;
}

/** Those of a file without an outline. */
export const NO_LINKS = pack({
  imports: [],
  probes: [],
  targets: [],
  defined: [],
  loose: [],
  words: [],
  looseCounts: [],
});

/** A count of mentions, with the lowest bit set if any of them is resolved. */
export const tally = {
  add: (total: number, isResolved: boolean): number => (total + 2) | Number(isResolved),
  count: (total: number): number => total >>> 1,
  isResolved: (total: number): boolean => (total & 1) === 1,
};

export function summarise(
  { unit, imports, mentions, loose, names }: LinkedFile,
  probes: ReadonlySet<number>,
  { idOf, unitOf }: { idOf: (path: string) => number; unitOf: (path: string) => Unit },
): Uint32Array {
  const targets: number[] = [];
  const files = new Map<string, { id: number; rows: Map<number | undefined, number> }>();
  for (const {
    target: { path, symbol },
    confidence,
  } of mentions) {
    const { id, rows } = getOrCreate(files, path, () => ({ id: idOf(path), rows: new Map() }));
    let row = rows.get(symbol);
    if (row === undefined) {
      row = targets.push(id, symbol === undefined ? 0 : (marksIn(unitOf(path))[symbol] as number), 0) - 1;
      rows.set(symbol, row);
    }
    targets[row] = tally.add(targets[row] as number, confidence === "resolved");
  }
  const counts = new Map<string, number>();
  for (const each of loose)
    counts.set(each.name, (counts.get(each.name) ?? 0) + Number(isTelling(each, unit.file)));
  return pack({
    imports: packImports(imports, idOf),
    probes: [...probes],
    targets,
    defined: definedIn(unit),
    loose: Array.from(counts.keys(), nameHash),
    words: [...new Set(Array.from(names, nameHash))],
    looseCounts: Array.from(counts.values(), (count) => Math.min(count, 255)),
  });
}

function definedIn(unit: Unit): Uint32Array {
  const defined = new Uint32Array(unit.outline.symbols.length);
  for (const { name, symbols } of unit.entities.values()) defined[symbols[0] ?? 0] = nameHash(name);
  return defined;
}

/** A mark names a symbol by its name's hash and its place among its namesakes, which other symbols' edits leave alone. */
function marksOf(defined: Uint32Array): Uint32Array {
  const seen = new Map<number, number>();
  return defined.map((hash) => {
    const place = seen.get(hash | 0) ?? 0;
    seen.set(hash | 0, place + 1);
    return hash && ((hash + Math.imul(place, 0x9e3779b9)) >>> 0 || 1);
  });
}

const knownMarks = new WeakMap<Unit, Uint32Array>();

function marksIn(unit: Unit): Uint32Array {
  const marks = knownMarks.get(unit) ?? marksOf(definedIn(unit));
  knownMarks.set(unit, marks);
  return marks;
}

/** By its mark, the index of each symbol that can be a target. */
export function symbolsByMark({ defined }: FileLinks): Map<number, number> {
  const symbols = new Map<number, number>();
  for (const [symbol, mark] of marksOf(defined).entries()) if (mark !== 0) symbols.set(mark, symbol);
  return symbols;
}

const [GUESSED, BROKEN, FLAG_BITS] = [1, 2, 2];

/** For each import, the number of its files above two flags, and then their ids. */
function packImports(imports: readonly ResolvedImport[], idOf: (path: string) => number): number[] {
  return imports.flatMap(({ paths, confidence, isBroken }) => [
    (paths.length << FLAG_BITS) | (confidence === "guessed" ? GUESSED : 0) | (isBroken ? BROKEN : 0),
    ...paths.map(idOf),
  ]);
}

export function unpackImports(packed: Uint32Array, pathOf: (id: number) => string): ResolvedImport[] {
  const imports: ResolvedImport[] = [];
  for (let at = 0; at < packed.length; ) {
    const head = packed[at++] ?? 0;
    const paths = Array.from(packed.subarray(at, at + (head >>> FLAG_BITS)), pathOf);
    imports.push({
      paths,
      confidence: head & GUESSED ? "guessed" : "resolved",
      ...(head & BROKEN ? { isBroken: true } : {}),
    });
    at += paths.length;
  }
  return imports;
}

export interface ImportCounts {
  resolved: number;
  unresolved: number;
}

export function addImports({ imports }: FileLinks, counts: ImportCounts): void {
  for (let at = 0; at < imports.length; at += 1 + ((imports[at] as number) >>> FLAG_BITS)) {
    if ((imports[at] as number) & BROKEN) counts.unresolved++;
    else if ((imports[at] as number) >>> FLAG_BITS > 0) counts.resolved++;
  }
}

/** Never 0. A dotted name is mentioned by its last part. */
export function nameHash(name: string): number {
  return hash32(lastName(name)) || 1;
}
