import { getOrCreate } from "../../core/collections.js";
import { pathRows } from "../../core/columns.js";
import type { CorpusFile } from "../../core/files.js";
import { hash32 } from "../../core/hash.js";
import { extensionOf, subjectNameOf } from "../../core/paths.js";
import { bm25, inverseFrequency } from "../../text/bm25.js";
import { knownTerms } from "../../text/known-terms.js";
import type { Search } from "../retriever.js";

const LEAST_PREFIX = 3;
/** Inverse frequencies: that of a very rare term, and a guess for one that is in no file's text. */
const [RARE, UNSEEN] = [8, 6];
const SIEVE_BITS = 0xfff;

const hashOf = (term: string): number => hash32(term) | 0;
const headOf = (term: string): string => term.slice(0, LEAST_PREFIX);

/** The terms of the last three parts of each path. */
const pathTerms = pathRows((path) =>
  path
    .slice(0, path.length - extensionOf(path).length)
    .split("/")
    .slice(-3)
    .flatMap(knownTerms)
    .map(hashOf),
);

/** For each path: its whole name, those of the two folders above it, and then how each part of its name starts. */
const nameTerms = pathRows((path) => {
  const [near = "", far = ""] = path
    .split("/")
    .slice(-3, -1)
    .map((folder) => termsOfName(folder).at(-1));
  const { whole, parts } = nameOf(path);
  return [whole, near, far, ...parts.map(headOf)].map(hashOf);
});

/** Looks terms up by their hashes. It is asked of every term of every path, and has next to none of them. */
function sieveOf(terms: Iterable<string>): (hash: number | undefined) => string | undefined {
  const byHash = new Map(Array.from(terms, (term) => [hashOf(term), term]));
  const mayHave = new Uint8Array(SIEVE_BITS + 1);
  for (const hash of byHash.keys()) mayHave[hash & SIEVE_BITS] = 1;
  return (hash = 0) => (mayHave[hash & SIEVE_BITS] ? byHash.get(hash) : undefined);
}

/** BM25 of the last three parts of each path. */
export async function matchPaths({ findings, query, run }: Search): Promise<void> {
  const { starts, values } = await pathTerms(findings.files, run);
  const [termOf, count] = [sieveOf(query.terms.all.keys()), findings.files.length];
  /** For each term, its files in order, each as often as it has the term. */
  const holders = new Map<string, number[]>();
  for (let at = 0, file = 0; at < values.length; at++) {
    const term = termOf(values[at]);
    if (term === undefined) continue;
    while ((starts[file + 1] as number) <= at) file++;
    getOrCreate(holders, term, () => []).push(file);
  }
  const column = findings.column("path");
  for (const [term, files] of holders) {
    const distinct = files.reduce((total, file, at) => total + Number(file !== files[at + 1]), 0);
    const worth = (query.terms.all.get(term) ?? 0) * inverseFrequency(distinct, count);
    for (let at = 0, times = 1; at < files.length && worth > 0; at++, times++) {
      const file = files[at] as number;
      if (file === files[at + 1]) continue;
      const length = (starts[file + 1] as number) - (starts[file] as number);
      column.set(file, column.at(file) + worth * bm25(times, (length * count) / values.length));
      findings.nominateAt(file);
      times = 0;
    }
  }
}

/** How much of each candidate's own name the query has. */
export async function matchFileNames(
  { findings, query, run }: Search,
  rarity: ReadonlyMap<string, number>,
): Promise<void> {
  const { all, title, joined } = query.terms;
  const rarenessOf = (term: string): number => ((rarity.get(term) ?? UNSEEN) / RARE) ** 2;
  const known = new Map<string, boolean>();
  // `auth` for `authentication`, and `configuration` for `config`.
  const areAkin = (a: string, b: string): boolean =>
    a === b || (Math.min(a.length, b.length) >= LEAST_PREFIX && (a.startsWith(b) || b.startsWith(a)));
  const isNearTitle = (term: string): boolean =>
    getOrCreate(known, term, () => [...title.keys()].some((each) => areAkin(each, term)));
  const termOf = sieveOf([...title.keys(), ...all.keys(), ...joined.keys()]);
  const titleHeadOf = sieveOf(Array.from(title.keys(), headOf));
  const { starts, values } = await nameTerms(findings.files, run);
  for (const index of findings.found.filled) {
    const start = starts[index] as number;
    const whole = termOf(values[start]);
    if (whole && title.has(whole)) findings.column("name-in-title").raise(index, rarenessOf(whole));
    if (whole && (all.has(whole) || joined.has(whole)))
      findings.column("name-in-text").raise(index, rarenessOf(whole));
    for (let at = start + 1; at < start + 3; at++) {
      const folder = termOf(values[at]);
      if (folder && all.has(folder)) findings.column("folder-in-text").raise(index, rarenessOf(folder));
    }
    for (let at = start + 3; at < (starts[index + 1] as number); at++) {
      if (titleHeadOf(values[at]) === undefined) continue;
      const { parts } = nameOf((findings.files[index] as CorpusFile).path);
      findings.column("name-parts").raise(index, parts.filter(isNearTitle).length / parts.length);
      break;
    }
  }
}

function nameOf(path: string): { whole: string; parts: string[] } {
  const terms = termsOfName(subjectNameOf(path));
  return { whole: terms.at(-1) ?? "", parts: terms.length > 1 ? terms.slice(0, -1) : terms };
}

/** A compound name's last term is the whole of it. */
function termsOfName(name: string): string[] {
  return knownTerms(name.replaceAll("-", "_"));
}
