import { getOrCreate } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { hash32 } from "../core/hash.js";
import { type CodeSymbol, qualifiedName } from "../core/outline.js";
import { webFrameOf } from "./languages/javascript.js";
import { linkerOf } from "./languages/registry.js";
import { hashOf, nameCheck, nameHash } from "./names.js";
import { declaresOverrides, isOverridable } from "./override-rules.js";
import { areMembers, type Unit } from "./unit.js";

// A file's public interface is everything that other files' links can depend on. It is stored as
// hashes. The first two, the frame, cover what any lookup in the file may depend on. Each later fact
// affects only lookups of one name.

const FRAME_WIDTH = 2;
/** A fact is three hashes: the member's owning type or 0, the name, and the details. */
const FACT_WIDTH = 3;

/** Any change to a file without an outline counts, since the file may be a manifest. */
export function contentAsInterface({ hash }: CorpusFile): number[] {
  return [hashOf(hash), nameCheck(hash)];
}

/**
 * Returns the name under which a member's signature is looked up. Overrides depend on
 * signatures, but callers do not.
 */
export function signatureKey(name: string): string {
  return `${name}()`;
}

export function publicInterfaceOf(unit: Unit): number[] {
  const { symbols, imports, exports, namespace, namespaces, uses } = unit.outline;
  const { terms = [], types = [], supertypes = [], fields = [] } = uses ?? {};
  const [frame, facts]: [unknown[], number[]] = [[namespace, webFrameOf(unit)], []];
  const { findsMembersAlone } = linkerOf(unit.file);
  const add = (subject: string | CodeSymbol, ...parts: unknown[]): void => {
    const isMember = typeof subject !== "string" && !findsMembersAlone && areMembers([subject]);
    const owner = isMember && subject.parent ? nameHash(subject.parent) : 0;
    facts.push(
      owner,
      nameHash(typeof subject === "string" ? subject : subject.name),
      hashOf(parts.join("\0")),
    );
  };

  for (const symbol of symbols) {
    const { name, kind, container = -1, signature } = symbol;
    // A module's attributes can name its file.
    if (kind === "module") frame.push([qualifiedName(symbol), signature]);
    add(symbol, qualifiedName(symbol), name, kind, symbols[container]?.kind);
    if (isOverridable(symbol) && declaresOverrides(unit))
      add({ ...symbol, name: signatureKey(name) }, symbol.parent, kind, symbols[container]?.kind, signature);
  }
  const spelt = imports.map(({ source, names, line }) => ({
    source,
    names,
    module: unit.moduleAround(line)?.name ?? namespaces?.findLast((each) => each.startLine <= line)?.name,
  }));
  for (const each of spelt) {
    // One name can decide where the others are found, so each depends on the whole import. It is
    // hashed, as it can have thousands.
    const whole = hashOf(JSON.stringify(each));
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
  const scope = hashOf(JSON.stringify([spelt, exports.length > 0]));
  const spell = (first: number): string => {
    const parts: unknown[] = [scope];
    let index = first;
    for (let term = terms[index]; term; term = terms[index]) {
      parts.push(term[0], ...term.slice(2));
      index = term[1];
    }
    return [...parts, index].join("\0");
  };
  for (const [role, list] of [types, supertypes].entries()) {
    for (const [symbol, term] of list) {
      const owner = symbols[symbol];
      if (owner) add(owner, role, qualifiedName(owner), owner.kind, spell(term));
    }
  }
  for (const [name, term] of fields) add(name, name, spell(term));
  const whole = JSON.stringify(frame);
  return [hashOf(whole), nameCheck(whole)].concat(facts);
}

/**
 * Returns the hashes of the names whose lookups could now give another result, or
 * undefined if any lookup could.
 */
export function changedNames(earlier: Int32Array, later: Int32Array): Set<number> | undefined {
  if (earlier[0] !== later[0] || earlier[1] !== later[1]) return undefined;
  const [before, after, names] = [arrange(earlier), arrange(later), new Set<number>()];
  for (const owner of new Set([...before.byOwner.keys(), ...after.byOwner.keys()])) {
    // The members of an added or removed type are reached only through the type's name.
    if (before.names.has(owner) !== after.names.has(owner)) {
      names.add(owner);
      continue;
    }
    const [old, now] = [before.byOwner.get(owner), after.byOwner.get(owner)];
    for (const name of [...(old?.keys() ?? []), ...(now?.keys() ?? [])])
      if (old?.get(name) !== now?.get(name)) names.add(name);
  }
  return names;
}

/** `byOwner` holds, for each name, one hash of all its facts in order. */
function arrange(hashes: Int32Array): { names: Set<number>; byOwner: Map<number, Map<number, number>> } {
  const [names, byOwner] = [new Set<number>(), new Map<number, Map<number, number>>()];
  for (let at = FRAME_WIDTH; at < hashes.length; at += FACT_WIDTH) {
    const name = hashes[at + 1] as number;
    const facts = getOrCreate(byOwner, hashes[at] as number, () => new Map<number, number>());
    facts.set(name, hash32(String(hashes[at + 2]), facts.get(name)));
    names.add(name);
  }
  return { names, byOwner };
}
