import { createHash } from "node:crypto";
import { getOrCreate } from "../core/collections.js";
import { type CodeSymbol, qualifiedName } from "../core/outline.js";
import { nameHash } from "./file-links.js";
import { areMembers, lastName, type Unit } from "./unit.js";

/** All of a file that other files' links can depend on. */
export interface Offer {
  /** What any lookup in the file may depend on. */
  frame: string;
  /** By name, what only a lookup of that name can. */
  names: Map<string, string>;
  /** The same by the type whose methods and properties they are, or else under the empty string. */
  byOwner: Map<string, Map<string, string>>;
}

export function offerOf(unit: Unit): Offer {
  const { symbols, imports, exports, namespace, uses } = unit.outline;
  const { terms = [], types = [], supertypes = [] } = uses ?? {};
  const [frame, names] = [[namespace] as unknown[], new Map<string, string>()];
  const byOwner: Offer["byOwner"] = new Map();
  const add = (subject: string | CodeSymbol, ...facts: unknown[]): void => {
    const [key, text] = [
      lastName(typeof subject === "string" ? subject : subject.name),
      JSON.stringify(facts),
    ];
    const owner = typeof subject !== "string" && areMembers([subject]) ? lastName(subject.parent ?? "") : "";
    for (const map of [names, getOrCreate(byOwner, owner, () => new Map())])
      map.set(key, (map.get(key) ?? "") + text);
  };

  for (const symbol of symbols) {
    const { name, kind, container = -1, signature } = symbol;
    // A module's attributes can name its file.
    if (kind === "module") frame.push([qualifiedName(symbol), signature]);
    add(symbol, qualifiedName(symbol), name, kind, symbols[container]?.kind);
  }
  const spelt = imports.map(({ source, names, line }) => ({
    source,
    names,
    module: unit.moduleAround(line)?.name,
  }));
  for (const each of spelt) {
    for (const { name, alias } of each.names) {
      if (name === "*" && alias === undefined) frame.push(each);
      else add(alias ?? name, each);
    }
  }
  for (const { name, local, source } of exports) {
    if (name === "*" || name === "default") frame.push([name, local, source]);
    else add(name, name, local, source);
  }
  // A type is looked up in its own file, where any import may decide what it means.
  const scope = digest(JSON.stringify([spelt, exports.length > 0]));
  for (const [role, list] of [types, supertypes].entries()) {
    for (const [symbol, first] of list) {
      const owner = symbols[symbol];
      const parts: unknown[] = [];
      let index = first;
      for (let term = terms[index]; term; term = terms[index]) {
        parts.push(term[0], term[2]);
        index = term[1];
      }
      if (owner) add(owner, role, qualifiedName(owner), owner.kind, parts, index, scope);
    }
  }
  return { frame: JSON.stringify(frame), names, byOwner };
}

export function surfaceOf({ frame, names }: Offer): string {
  return digest([frame, ...names.values()].join("\n"));
}

/** The words whose lookups could now end otherwise. Undefined if any could. */
export function changedWords(before: Offer, after: Offer): Set<number> | undefined {
  if (before.frame !== after.frame) return undefined;
  const words = new Set<number>();
  for (const owner of new Set([...before.byOwner.keys(), ...after.byOwner.keys()])) {
    // The members of a type that came or went are reached only through its name.
    if (owner !== "" && before.names.has(owner) !== after.names.has(owner)) {
      words.add(nameHash(owner));
      continue;
    }
    const [old, now] = [before.byOwner.get(owner), after.byOwner.get(owner)];
    for (const name of [...(old?.keys() ?? []), ...(now?.keys() ?? [])])
      if (old?.get(name) !== now?.get(name)) words.add(nameHash(name));
  }
  return words;
}

function digest(text: string): string {
  return createHash("sha1").update(text).digest("base64").slice(0, 16);
}
