import { extensionOf, subjectNameOf } from "../../core/paths.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { pathColumn, pathPostings } from "../../snapshot/path-index.js";
import { bm25, inverseFrequency } from "../../text/bm25.js";
import { knownTerms } from "../../text/known-terms.js";
import { Tally } from "../findings.js";
import type { Search } from "../retriever.js";
import type { FileSignal } from "../signals.js";

/** Two terms are akin if one is a prefix of the other with this many letters, as `auth` is of `authentication`. */
const MIN_PREFIX = 3;
/** Inverse frequencies: that of a very rare term, and a guess for a term that is in no file's text. */
const [RARE, UNSEEN] = [8, 6];

const PATH_TERMS = pathPostings("path terms", termsOfPath);
const PATH_LENGTH = pathColumn("path term count", (path) => termsOfPath(path).length);

/** The first character of a `NAME_TERMS` key gives the kind of term that follows. */
const [WHOLE, FOLDER, PART, PREFIX] = ["=", "/", " ", "^"];
const NAME_TERMS = pathPostings("name terms", (path) => {
  const { whole, parts } = nameOf(path);
  const folders = path.split("/").slice(-3, -1);
  return [
    WHOLE + whole,
    ...folders.map((folder) => FOLDER + (termsOfName(folder).at(-1) ?? "")),
    ...parts.flatMap((part) => [PART + part, ...prefixesOf(part).map((prefix) => PREFIX + prefix)]),
  ];
});
const NAME_LENGTH = pathColumn("name part count", (path) => nameOf(path).parts.length);

/** The files that have a term in the last three parts of their paths. */
export function filesWithPathTerm(table: FileTable, term: string): Int32Array {
  return table.paths.filesWith(PATH_TERMS, term);
}

/** Scores the last three parts of each path with BM25, using the statistics of the files in scope. */
export function matchPaths({ findings, query }: Search): void {
  const { table, inScope, scope } = findings;
  const lengths = table.paths.column(PATH_LENGTH);
  let totalLength = 0;
  for (let id = 0; id < lengths.length; id++) if (inScope[id]) totalLength += lengths[id] as number;
  const scores = new Float64Array(lengths.length);
  for (const [term, weight] of query.terms.all) {
    const ids = filesWithPathTerm(table, term);
    let matching = 0;
    for (let at = 0; at < ids.length; at++)
      if (inScope[ids[at] as number] && (at === 0 || ids[at] !== ids[at - 1])) matching++;
    const worth = weight * inverseFrequency(matching, scope.length);
    for (let at = 0, next = 0; at < ids.length; at = next) {
      const id = ids[at] as number;
      while (next < ids.length && ids[next] === id) next++;
      if (!inScope[id]) continue;
      const relativeLength = ((lengths[id] as number) * scope.length) / totalLength;
      (scores[id] as number) += worth * bm25(next - at, relativeLength);
      findings.nominateAt(id);
    }
  }
  findings.setColumn("path", scores);
}

/** Measures how much of each candidate's file name occurs in the query. */
export function matchFileNames({ findings, query }: Search, rarity: ReadonlyMap<string, number>): void {
  const { table, isFound } = findings;
  const { all, title, joined } = query.terms;
  const measure = (signal: FileSignal, kind: string, terms: Iterable<string>): void => {
    for (const term of terms) {
      const ids = table.paths.filesWith(NAME_TERMS, kind + term);
      const value = ((rarity.get(term) ?? UNSEEN) / RARE) ** 2;
      for (let at = 0; at < ids.length; at++)
        if (isFound[ids[at] as number]) findings.measureAt(signal, ids[at] as number, value);
    }
  };
  measure("name-in-title", WHOLE, title.keys());
  measure("name-in-text", WHOLE, [...all.keys(), ...joined.keys()]);
  measure("folder-in-text", FOLDER, all.keys());

  const akinParts = new Tally<number>();
  for (const key of keysAkinTo(title))
    for (const id of table.paths.filesWith(NAME_TERMS, key)) if (isFound[id]) akinParts.add(id, 1);
  const lengths = table.paths.column(NAME_LENGTH);
  akinParts.forEach((count, id) => {
    findings.measureAt("name-parts", id, count / (lengths[id] as number));
  });
}

/** Returns the keys of the name parts that are akin to these terms. No part matches more than one key. */
function keysAkinTo(terms: ReadonlyMap<string, number>): string[] {
  const extendsNoTerm = (text: string): boolean => !prefixesOf(text).some((prefix) => terms.has(prefix));
  const shortest = [...terms.keys()].filter(extendsNoTerm);
  const parts = new Set(shortest.flatMap((term) => [term, ...prefixesOf(term)]));
  return [...shortest.map((term) => PREFIX + term), ...Array.from(parts, (part) => PART + part)];
}

/** Lists a term's proper prefixes. */
function prefixesOf(term: string): string[] {
  const prefixes: string[] = [];
  for (let end = MIN_PREFIX; end < term.length; end++) prefixes.push(term.slice(0, end));
  return prefixes;
}

function termsOfPath(path: string): string[] {
  const parts = path.slice(0, path.length - extensionOf(path).length).split("/");
  return parts.slice(-3).flatMap(knownTerms);
}

function nameOf(path: string): { whole: string; parts: string[] } {
  const terms = termsOfName(subjectNameOf(path));
  return { whole: terms.at(-1) ?? "", parts: terms.length > 1 ? terms.slice(0, -1) : terms };
}

/** A compound name's last term is the whole name. */
function termsOfName(name: string): string[] {
  return knownTerms(name.replaceAll("-", "_"));
}
