import { createHash } from "node:crypto";
import { getOrCreate } from "../core/collections.js";
import { type CodeSymbol, qualifiedName } from "../core/outline.js";
import { nameHash } from "./file-links.js";
import { areMembers, lastName, type Unit } from "./unit.js";

/** All of a file that other files' links can depend on. */
export interface Offer {
  /** What any lookup in the file may depend on. */
  frame: string;
  /** What only a lookup of one name can. `owner` is the type whose method or property it is, or else empty. */
  facts: { name: string; owner: string; text: string }[];
}

export function offerOf(unit: Unit): Offer {
  const { symbols, imports, exports, namespace, uses } = unit.outline;
  const { terms = [], types = [], supertypes = [] } = uses ?? {};
  const [frame, facts]: [unknown[], Offer["facts"]] = [[namespace], []];
  const add = (subject: string | CodeSymbol, ...parts: unknown[]): void => {
    const name = lastName(typeof subject === "string" ? subject : subject.name);
    const owner = typeof subject !== "string" && areMembers([subject]) ? lastName(subject.parent ?? "") : "";
    facts.push({ name, owner, text: parts.join("\0") });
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
    // One name can decide where the others are found. A hash, since an import can have thousands.
    const whole = digest(JSON.stringify(each));
    for (const { name, alias } of each.names) {
      if (name === "*" && alias === undefined) frame.push(whole);
      else add(alias ?? name, whole);
    }
  }
  for (const { name, local, source } of exports) {
    if (name === "*" || name === "default") frame.push([name, local, source]);
    else add(name, JSON.stringify([name, local, source]));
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
      if (owner) add(owner, role, qualifiedName(owner), owner.kind, parts.join("\0"), index, scope);
    }
  }
  return { frame: JSON.stringify(frame), facts };
}

export function surfaceOf({ frame, facts }: Offer): string {
  return digest(`${frame}\n${facts.map(({ text }) => text).join("\n")}`);
}

/** The words whose lookups could now end otherwise. Undefined if any could. */
export function changedWords(earlier: Offer, later: Offer): Set<number> | undefined {
  if (earlier.frame !== later.frame) return undefined;
  const [before, after, words] = [arrange(earlier), arrange(later), new Set<number>()];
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

function arrange({ facts }: Offer): { names: Set<string>; byOwner: Map<string, Map<string, string>> } {
  const byOwner = new Map<string, Map<string, string>>();
  for (const { name, owner, text } of facts) {
    const texts = getOrCreate(byOwner, owner, () => new Map<string, string>());
    texts.set(name, `${texts.get(name) ?? ""}${text}\n`);
  }
  return { names: new Set(facts.map(({ name }) => name)), byOwner };
}

function digest(text: string): string {
  return createHash("sha1").update(text).digest("base64").slice(0, 16);
}
