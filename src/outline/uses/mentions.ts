import { getOrCreate } from "../../core/collections.js";
import type { Endpoints } from "../../core/endpoints.js";
import { BARE, packSites, type Role, type Site, type Term, type Uses, unpackSites } from "../../core/uses.js";

/** A chain of names that a reader found, such as `Cart.add`. `role` applies to the last name. */
export interface Mention {
  names: readonly string[];
  line: number;
  role: Role;
}

/** Adds a reader's endpoints to those that a parser found. */
export function withEndpoints(uses: Uses, { senders = [], handlers = [], links = [] }: Endpoints): Uses {
  const old = uses.endpoints ?? {};
  const endpoints: Endpoints = { ...old };
  if (senders.length > 0) endpoints.senders = [...(old.senders ?? []), ...senders];
  if (handlers.length > 0) endpoints.handlers = [...(old.handlers ?? []), ...handlers];
  if (links.length > 0) endpoints.links = [...(old.links ?? []), ...links];
  return Object.keys(endpoints).length > 0 ? { ...uses, endpoints } : uses;
}

/** Converts a reader's mentions to the stored form, and adds them to those that a parser found. */
export function usesOf(mentions: readonly Mention[], parsed?: Uses): Uses {
  const terms: Term[] = [...(parsed?.terms ?? [])];
  const known = new Map<string, number>();
  const added = new Map<string, Site>();
  for (const { names, line, role } of mentions) {
    let term = BARE;
    for (const [index, name] of names.entries()) {
      const receiver = term;
      term = getOrCreate(known, `${receiver} ${name}`, () => terms.push([name, receiver]) - 1);
      const site: Site = { term, line, role: index === names.length - 1 ? role : "use" };
      getOrCreate(added, `${line} ${term}`, () => site);
    }
  }
  const sites = [...unpackSites(parsed?.sites ?? []), ...added.values()].sort((a, b) => a.line - b.line);
  return { types: [], supertypes: [], ...parsed, terms, sites: packSites(sites) };
}
