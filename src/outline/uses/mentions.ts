import { getOrCreate } from "../../core/collections.js";
import { BARE, packSites, type Role, type Site, type Term, type Uses } from "../../core/uses.js";

/** A chain of names that a reader found, such as `Cart.add`. The role is that of its last name. */
export interface Mention {
  names: readonly string[];
  line: number;
  role: Role;
}

/** The mentions in the form in which a parser's are stored. */
export function usesOf(mentions: readonly Mention[]): Uses {
  const terms: Term[] = [];
  const known = new Map<string, number>();
  const sites = new Map<string, Site>();
  for (const { names, line, role } of mentions.toSorted((a, b) => a.line - b.line)) {
    let term = BARE;
    for (const [index, name] of names.entries()) {
      const receiver = term;
      term = getOrCreate(known, `${receiver} ${name}`, () => terms.push([name, receiver]) - 1);
      const site: Site = { term, line, role: index === names.length - 1 ? role : "use" };
      getOrCreate(sites, `${line} ${term}`, () => site);
    }
  }
  return { terms, sites: packSites([...sites.values()]), types: [], supertypes: [] };
}
