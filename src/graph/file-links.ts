import { createHash } from "node:crypto";
import { getOrCreate } from "../core/collections.js";
import { keyOf, type ResolvedImport } from "../core/graph.js";
import { hash32 } from "../core/hash.js";
import { qualifiedName } from "../core/outline.js";
import { isTelling } from "./guesses.js";
import type { LinkedFile } from "./link-file.js";
import { lastName, type Unit } from "./unit.js";

/** What is kept of one file's links. Lines are not: linking the file again gives them. */
export interface FileLinks {
  /** Stays with a path for as long as it exists. */
  id: number;
  path: string;
  /** Names the content and the code that outlined it. */
  key: string;
  /** A hash of all that other files' links can depend on. An edit inside a function seldom changes it. */
  surface: string;
  /** See `packImports`. */
  imports: Uint32Array;
  probes: Uint32Array;
  /** Three numbers for each target: its file's id, its symbol plus one or else 0, and its `tally`. */
  targets: Uint32Array;
  /** For each symbol the hash of its name, or 0 for one that is no target. */
  defined: Uint32Array;
  /** The hashes of the names that only a guess can place, and how many mentions of each are telling. */
  loose: Uint32Array;
  looseCounts: Uint8Array;
}

export const TARGET_WIDTH = 3;

const NONE = new Uint32Array(0);

/** Those of a file without an outline. */
export const NO_LINKS: Omit<FileLinks, "id" | "path" | "key" | "surface"> = {
  imports: NONE,
  probes: NONE,
  targets: NONE,
  defined: NONE,
  loose: NONE,
  looseCounts: new Uint8Array(0),
};

/** A count of mentions, with the lowest bit set if any of them is resolved. */
export const tally = {
  add: (total: number, isResolved: boolean): number => (total + 2) | Number(isResolved),
  count: (total: number): number => total >>> 1,
  isResolved: (total: number): boolean => (total & 1) === 1,
};

export function summarise(
  { unit, imports, mentions, loose }: LinkedFile,
  idOf: (path: string) => number,
): Omit<FileLinks, "id" | "path" | "key" | "surface" | "probes"> {
  const targets = new Map<string, [number, number, number]>();
  for (const { target, confidence } of mentions) {
    const row = getOrCreate(targets, keyOf(target), (): [number, number, number] => [
      idOf(target.path),
      (target.symbol ?? -1) + 1,
      0,
    ]);
    row[2] = tally.add(row[2], confidence === "resolved");
  }
  const counts = new Map<string, number>();
  for (const each of loose)
    counts.set(each.name, (counts.get(each.name) ?? 0) + Number(isTelling(each, unit.file)));
  const defined = new Uint32Array(unit.outline.symbols.length);
  for (const {
    symbols: [first = 0],
  } of unit.entities.values())
    defined[first] = nameHash(unit.outline.symbols[first]?.name ?? "");
  return {
    imports: packImports(imports, idOf),
    targets: Uint32Array.from([...targets.values()].flat()),
    defined,
    loose: Uint32Array.from(counts.keys(), nameHash),
    looseCounts: Uint8Array.from(counts.values(), (count) => Math.min(count, 255)),
  };
}

const [GUESSED, BROKEN, FLAG_BITS] = [1, 2, 2];

/** For each import, the number of its files above two flags, and then their ids. */
function packImports(imports: readonly ResolvedImport[], idOf: (path: string) => number): Uint32Array {
  return Uint32Array.from(
    imports.flatMap(({ paths, confidence, isBroken }) => [
      (paths.length << FLAG_BITS) | (confidence === "guessed" ? GUESSED : 0) | (isBroken ? BROKEN : 0),
      ...paths.map(idOf),
    ]),
  );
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

/** Never 0. A dotted name is mentioned by its last part. */
export function nameHash(name: string): number {
  return hash32(lastName(name)) || 1;
}

export function surfaceOf(unit: Unit): string {
  const { symbols, imports, exports, namespace, uses } = unit.outline;
  const { terms = [], types = [], supertypes = [] } = uses ?? {};
  const spell = ([symbol, first]: [number, number]): unknown[] => {
    const parts: unknown[] = [symbol];
    let index = first;
    for (let term = terms[index]; term; term = terms[index]) {
      parts.push(term[0], term[2]);
      index = term[1];
    }
    return [...parts, index];
  };
  const surface = [
    namespace,
    // A module's attributes can name its file.
    symbols.map((symbol) => [
      qualifiedName(symbol),
      symbol.name,
      symbol.kind,
      symbol.container,
      symbol.kind === "module" && symbol.signature,
    ]),
    imports.map(({ source, names, line }) => [source, names, unit.moduleAround(line)?.name]),
    exports.map(({ name, local, source }) => [name, local, source]),
    types.map(spell),
    supertypes.map(spell),
  ];
  return createHash("sha1").update(JSON.stringify(surface)).digest("base64").slice(0, 16);
}
