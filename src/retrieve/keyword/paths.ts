import { getOrCreate, sum } from "../../core/collections.js";
import { extensionOf, subjectNameOf } from "../../core/paths.js";
import { bm25, inverseFrequency } from "../../text/bm25.js";
import { knownTerms } from "../../text/known-terms.js";
import { Tally } from "../findings.js";
import type { Search } from "../retriever.js";

const LEAST_PREFIX = 3;
/** Inverse frequencies: that of a very rare term, and a guess for one that is in no file's text. */
const [RARE, UNSEEN] = [8, 6];

/** BM25 of the last three parts of each path. */
export async function matchPaths({ findings, query, run }: Search): Promise<void> {
  const matched = new Map<string, string[]>();
  const frequencies = new Tally();
  let totalLength = 0;
  for (const [index, { path }] of findings.files.entries()) {
    if (index % 1000 === 0) await run.pause();
    const parts = path.slice(0, path.length - extensionOf(path).length).split("/");
    const terms = parts.slice(-3).flatMap(knownTerms);
    totalLength += terms.length;
    const shared = terms.filter((term) => query.terms.all.has(term));
    if (shared.length > 0) matched.set(path, terms);
    for (const term of new Set(shared)) frequencies.add(term, 1);
  }
  const count = findings.files.length;
  for (const [path, terms] of matched) {
    const worthOf = (term: string): number =>
      (query.terms.all.get(term) ?? 0) *
      inverseFrequency(frequencies.get(term) ?? 0, count) *
      bm25(terms.filter((each) => each === term).length, (terms.length * count) / totalLength);
    findings.find("path", path, sum(new Set(terms), worthOf));
  }
}

/** How much of each candidate's own name the query has. */
export function matchFileNames({ findings, query }: Search, rarity: ReadonlyMap<string, number>): void {
  const { all, title, joined } = query.terms;
  const rarenessOf = (term: string): number => ((rarity.get(term) ?? UNSEEN) / RARE) ** 2;
  const known = new Map<string, boolean>();
  // `auth` for `authentication`, and `configuration` for `config`.
  const areAkin = (a: string, b: string): boolean =>
    a === b || (Math.min(a.length, b.length) >= LEAST_PREFIX && (a.startsWith(b) || b.startsWith(a)));
  const isNearTitle = (term: string): boolean =>
    getOrCreate(known, term, () => [...title.keys()].some((each) => areAkin(each, term)));
  for (const index of findings.found) {
    const { path = "" } = findings.files[index] ?? {};
    const terms = termsOfName(subjectNameOf(path));
    const [whole = "", parts] = [terms.at(-1), terms.length > 1 ? terms.slice(0, -1) : terms];
    findings.measure("name-parts", path, parts.filter(isNearTitle).length / (parts.length || 1));
    if (title.has(whole)) findings.measure("name-in-title", path, rarenessOf(whole));
    if (all.has(whole) || joined.has(whole)) findings.measure("name-in-text", path, rarenessOf(whole));
    for (const folder of path.split("/").slice(-3, -1)) {
      const term = termsOfName(folder).at(-1) ?? "";
      if (all.has(term)) findings.measure("folder-in-text", path, rarenessOf(term));
    }
  }
}

/** A compound name's last term is the whole of it. */
function termsOfName(name: string): string[] {
  return knownTerms(name.replaceAll("-", "_"));
}
