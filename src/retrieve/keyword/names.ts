import { sum } from "../../core/collections.js";
import { FILE_ROLES } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import {
  type CodeSymbol,
  isCallable,
  isTypeWithMembers,
  type LineRange,
  qualifiedName,
  rangeOf,
} from "../../core/outline.js";
import { lastName } from "../../graph/unit.js";
import type { TermMatches } from "../../snapshot/corpus.js";
import { forEachDistinctTerm, sieveOfTerms } from "../../text/known-terms.js";
import { foldName } from "../../text/terms.js";
import { Tally } from "../findings.js";
import type { Page } from "../page.js";
import type { Name } from "../query/names.js";
import type { Reader, Search } from "../retriever.js";
import type { FileSignal } from "../signals.js";

/** Which of the query's names each of these signals counts. A plain word may be a symbol's name by chance. */
const KINDS_OF_NAME: readonly (readonly [FileSignal, (name: Name) => boolean])[] = [
  ["defines-title", ({ isCode, isInTitle }): boolean => isCode && isInTitle],
  ["defines-word", ({ isCode, isInTitle }): boolean => !isCode && isInTitle],
];

/** Which files, and which of their symbols, the query names. A name counts for less the more files define it. */
export function matchNames(search: Search, { files, definers, rarity }: TermMatches): Reader {
  const { findings, query } = search;
  const roles = findings.table.roles;
  const counts = new Map(
    Array.from(definers, ([name, indexes]) => [
      name,
      sum(indexes, (index) => (FILE_ROLES[roles[index] as number] === "test" ? 0.1 : 1)),
    ]),
  );
  const worthOf = (name: string): number => 1 / Math.max(1, counts.get(name) ?? 1);
  for (const [signal, isCounted] of KINDS_OF_NAME) {
    const totals = new Tally();
    for (const [name, indexes] of definers)
      for (const index of isCounted(query.names.get(name) as Name) ? indexes : [])
        totals.add((files[index] as CorpusFile).path, worthOf(name));
    for (const [path, total] of totals) findings.find(signal, path, Math.log1p(total));
  }

  const titleWorth = sum(query.terms.title.keys(), (term) => rarity.get(term) ?? 0) || 1;
  const sieve = sieveOfTerms(query.terms.title.keys());
  /** How much of the title these words hold. */
  const shareOfTitle = (words: string): number => {
    if (!sieve.test(words)) return 0;
    let worth = 0;
    forEachDistinctTerm(words, (term) => {
      if (query.terms.title.has(term)) worth += rarity.get(term) ?? 0;
    });
    return worth / titleWorth;
  };

  return (page) => {
    const { path } = page.file;
    for (const symbol of page.outline.symbols) {
      if (symbol.kind === "heading" || symbol.kind === "block") continue;
      const key = foldName(symbol.name);
      const name = query.names.get(key);
      const owner = query.names.get(foldName(lastName(symbol.parent ?? "")));
      if (name) measureNamed(search, page, { symbol, name, owner, worth: worthOf(key) });
      page.measure("chunk-symbol-words", ownLines(symbol), shareOfTitle(symbol.name));
      page.measure("chunk-owner-words", ownLines(symbol), shareOfTitle(symbol.parent ?? ""));
      if (owner) page.measure("chunk-owner", ownLines(symbol), owner.isInTitle ? 1 : 0.5);
      if (symbol.doc && symbol.container === undefined)
        findings.measure("doc-words", path, shareOfTitle(`${symbol.name} ${symbol.doc}`));
    }
  };
}

function measureNamed(
  { findings, query }: Search,
  page: Page,
  { symbol, name, owner, worth }: { symbol: CodeSymbol; name: Name; owner: Name | undefined; worth: number },
): void {
  const { path } = page.file;
  const lines = ownLines(symbol);
  const weight = (name.isInTitle ? 1 : name.isInProse ? 0.6 : 0.3) * Math.sqrt(worth);
  if (
    name.isCode &&
    name.spellings.has(symbol.name) &&
    symbol.kind !== "property" &&
    symbol.kind !== "module"
  ) {
    findings.measure("defines-exactly", path, weight);
    if ([symbol.name, qualifiedName(symbol)].includes(query.soleName ?? "")) {
      // Of several, a type or a function is meant before a member.
      const standing = symbol.parent === undefined || query.soleName !== symbol.name ? 1 : 0.5;
      findings.measure("defines-query", path, standing);
      page.measure("chunk-defines-query", symbol.line, standing);
    }
    if (isTypeWithMembers(symbol.kind)) findings.measure("defines-type", path, weight);
  }
  if (owner && owner !== name) {
    const sureness = name.owners.has(foldName(owner.text)) ? 1 : name.isCode ? 0.5 : 0.2;
    findings.measure("defines-member", path, sureness);
    page.measure("chunk-defines-member", lines, sureness);
  }
  if (symbol.kind !== "property" && name.isCode)
    page.measure("chunk-defines", lines, name.isInTitle ? 1 : name.isInProse ? 0.7 : 0.35);
}

/** A type's members speak for themselves, so its name stands for its first line only. */
function ownLines(symbol: CodeSymbol): LineRange | number {
  return isCallable(symbol.kind) || symbol.kind === "variable" ? rangeOf(symbol) : symbol.line;
}
