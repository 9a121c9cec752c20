import { getOrCreate, sum } from "../../core/collections.js";
import { extensionOf, subjectNameOf } from "../../core/paths.js";
import { bm25, inverseFrequency } from "../../text/bm25.js";
import { knownTerms } from "../../text/known-terms.js";
import { foldName } from "../../text/terms.js";
import { Tally } from "../findings.js";
import { type Query, READINGS } from "../query/query.js";
import type { Search } from "../retriever.js";

const LEAST_PREFIX = 3;

/** BM25 of the last three parts of each path, and how much of each file's name the query has. */
export async function matchPaths({ findings, query, run }: Search): Promise<void> {
  const known = new Map<string, string[]>();
  const termsOf = (part: string): string[] => getOrCreate(known, part, () => knownTerms(part));
  const matched = new Map<string, string[]>();
  const frequencies = new Tally();
  const titleTerms = [...query.terms.title.keys()];
  const prefixes = new Map<string, boolean>();
  // `auth` for `authentication`, and `configuration` for `config`.
  const isNear = (term: string): boolean =>
    getOrCreate(prefixes, term, () =>
      titleTerms.some(
        (each) =>
          Math.min(each.length, term.length) >= LEAST_PREFIX &&
          (each.startsWith(term) || term.startsWith(each)),
      ),
    );
  let totalLength = 0;
  for (const [index, { path }] of findings.files.entries()) {
    if (index % 1000 === 0) await run.pause();
    const parts = path.slice(0, path.length - extensionOf(path).length).split("/");
    const terms = parts.slice(-3).flatMap(termsOf);
    totalLength += terms.length;
    const shared = terms.filter((term) => query.terms.all.has(term));
    if (shared.length > 0) matched.set(path, terms);
    for (const term of new Set(shared)) frequencies.add(term, 1);

    const name = subjectNameOf(path).replaceAll("-", "_");
    findings.measure(
      "file-name",
      path,
      shareOf(termsOf(name), (term) => query.terms.title.has(term)),
    );
    findings.measure("file-name-prefix", path, shareOf(termsOf(name), isNear));
    findings.measure("file-name-exact", path, exactness(name, query));
  }
  const count = findings.files.length;
  for (const [path, terms] of matched) {
    const worths = Array.from(new Set(terms), (term): [string, number] => [
      term,
      inverseFrequency(frequencies.get(term) ?? 0, count) *
        bm25(terms.filter((each) => each === term).length, (terms.length * count) / totalLength),
    ]);
    for (const reading of READINGS) {
      const score = sum(worths, ([term, worth]) => worth * (query.terms[reading].get(term) ?? 0));
      findings.find(`path-${reading}`, path, score);
    }
  }
}

/** A compound name's last term is the whole of it, which a query in prose does not have. */
function shareOf(terms: readonly string[], isInQuery: (term: string) => boolean): number {
  const parts = terms.length > 1 ? terms.slice(0, -1) : terms;
  return parts.length === 0 ? 0 : parts.filter(isInQuery).length / parts.length;
}

function exactness(fileName: string, { names }: Query): number {
  const name = names.get(foldName(fileName));
  return name?.isCode ? (name.isInTitle ? 1 : 0.5) : 0;
}
