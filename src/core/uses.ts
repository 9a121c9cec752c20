import type { Endpoints } from "./endpoints.js";

/** Special values of a term's receiver: no receiver, an unknown expression, `this` and `super`. */
export const BARE = -1;
export const UNKNOWN = -2;
export const SELF = -3;
export const BASE = -4;

/**
 * A name together with the receiver in which it is looked up. The receiver is the index of an earlier term or
 * one of the constants above. Local variables are already substituted: after `cart = new Cart()`,
 * `cart.add()` is the name `add` on the term `Cart`. A lone `this` is the empty name on `SELF`.
 *
 * `owner` is the type or module that contains the code. `arity` is the number of type arguments, in languages
 * that distinguish types by it, and is set only for a name that cannot be a variable.
 */
export type Term = [name: string, receiver: number, owner?: string, arity?: number];

/** The team index stores a role by its index, so add new roles at the end. */
export const ROLES = [
  "use",
  "call",
  "extends",
  "implements",
  "template",
  "string",
  "route",
  "event",
] as const;

export type Role = (typeof ROLES)[number];

/** The names that a file's code refers to, in a form that is small to store. */
export interface Uses {
  terms: Term[];
  /**
   * Each mention takes three numbers: its term, the lines since the previous
   * mention, and its index in `ROLES`.
   */
  sites: number[];
  /** What a variable holds, a function returns or an alias stands for. */
  types: [symbol: number, term: number][];
  supertypes: [symbol: number, term: number][];
  /**
   * The types of fields that are declared only by an assignment or a constructor
   * parameter, by qualified name.
   */
  fields?: [name: string, term: number][];
  endpoints?: Endpoints;
}

export interface Site {
  term: number;
  line: number;
  role: Role;
}

export function packSites(sites: readonly Site[]): number[] {
  const packed: number[] = [];
  let previous = 0;
  for (const { term, line, role } of sites) {
    packed.push(term, line - previous, ROLES.indexOf(role));
    previous = line;
  }
  return packed;
}

export function unpackSites(packed: readonly number[]): Site[] {
  const sites: Site[] = [];
  for (let at = 0, line = 0; at < packed.length; at += 3) {
    line += packed[at + 1] ?? 0;
    sites.push({ term: packed[at] ?? 0, line, role: ROLES[packed[at + 2] ?? 0] ?? "use" });
  }
  return sites;
}

/** The owner of a term that is a component's tag, which distinguishes `<Map>` from a script's `Map`. */
export const TAG_OWNER = "<tag>";
