import { sum } from "../../core/collections.js";
import { TEST } from "../../core/file-role.js";
import { isCallable, isTypeWithMembers, type LineRange, qualifiedName } from "../../core/outline.js";
import { lastName } from "../../graph/unit.js";
import type { TermMatches } from "../../snapshot/corpus.js";
import { featureKey, type KeyField } from "../../snapshot/features/layout.js";
import type { DocumentFeatures } from "../../snapshot/features.js";
import { foldName } from "../../text/terms.js";
import type { CandidateFile } from "../candidate-file.js";
import { Tally } from "../findings.js";
import type { Name } from "../query/names.js";
import { eachFile, type Measurers, type Search } from "../retriever.js";
import type { ChunkSignal } from "../signals.js";

/** A feature key, and the weight that a symbol or its owner gains by having that key. */
interface WeightedKey {
  key: number;
  weight: number;
}

/** Measures which files and symbols the query names. A name counts for less the more files define it. */
export function matchNames(search: Search, matches: TermMatches): Measurers {
  const { rarity } = matches;
  const { findings, query } = search;
  const { roles } = findings.table;
  const names = Array.from(query.names, ([folded, name]) => {
    const ids = matches.definersOf(folded);
    const worth =
      1 /
      Math.max(
        1,
        sum(ids, (id) => (roles[id] === TEST ? 0.1 : 1)),
      );
    return { folded, name, ids, worth, key: featureKey("name", folded) };
  });
  // A plain word may be a symbol's name by accident, so it has a signal of its own.
  for (const [signal, isCode] of [
    ["defines-title", true],
    ["defines-word", false],
  ] as const) {
    const totals = new Tally<number>();
    for (const { name, ids, worth } of names)
      if (name.isInTitle && name.isCode === isCode) for (const id of ids) totals.add(id, worth);
    totals.forEach((total, id) => {
      findings.findAt(signal, id, Math.log1p(total));
    });
  }

  const titleTerms = [...query.terms.title.keys()];
  const titleWorth = sum(titleTerms, (term) => rarity.get(term) ?? 0) || 1;
  const sharesOfTitle = (field: KeyField): WeightedKey[] =>
    titleTerms.map((term) => ({
      key: featureKey(field, term),
      weight: (rarity.get(term) ?? 0) / titleWorth,
    }));
  const [nameTerms, ownerTerms] = [sharesOfTitle("nameTerm"), sharesOfTitle("ownerTerm")];
  const docTerms = [...nameTerms, ...sharesOfTitle("docTerm")];
  const owners = names.map(({ folded, name }) => ({
    key: featureKey("owner", folded),
    weight: name.isInTitle ? 1 : 0.5,
  }));

  return {
    measureFiles: eachFile((candidate) => {
      const { id, features } = candidate;
      for (const { name, worth, key } of names)
        for (const symbol of features.itemsWith(key))
          measureNamed(search, candidate, symbol, { name, worth });
      let best = 0;
      weigh(features, docTerms).forEach((share, symbol) => {
        if (features.columns.symbolIsDocumented[symbol] && share > best) best = share;
      });
      findings.measureAt("doc-words", id, best);
    }),
    measureChunks: eachFile((candidate) => {
      const { features } = candidate;
      weigh(features, nameTerms).forEach((share, symbol) => {
        candidate.measure("chunk-symbol-words", ownLines(features, symbol), share);
      });
      measureMembers(candidate, "chunk-owner-words", weigh(features, ownerTerms));
      measureMembers(candidate, "chunk-owner", weigh(features, owners));
    }),
  };
}

/** For each symbol or owner that has some of these keys, the sum of their weights. */
function weigh(features: DocumentFeatures, keys: readonly WeightedKey[]): Tally<number> {
  const totals = new Tally<number>();
  for (const { key, weight } of keys) for (const item of features.itemsWith(key)) totals.add(item, weight);
  return totals;
}

function measureMembers(
  candidate: CandidateFile,
  signal: ChunkSignal,
  byOwner: ReadonlyMap<number, number>,
): void {
  const { features } = candidate;
  for (let symbol = 0; byOwner.size > 0 && symbol < features.symbolCount; symbol++) {
    const value = byOwner.get(features.ownerOf(symbol));
    if (!value) continue;
    const kind = features.kindOf(symbol);
    if (kind !== "heading" && kind !== "block") candidate.measure(signal, ownLines(features, symbol), value);
  }
}

function measureNamed(
  { findings, query }: Search,
  candidate: CandidateFile,
  symbol: number,
  { name, worth }: { name: Name; worth: number },
): void {
  const { id, features } = candidate;
  const [kind, parent] = [features.kindOf(symbol), features.parentOf(symbol)];
  const spelling = features.nameOf(symbol);
  const weight = (name.isInTitle ? 1 : name.isInProse ? 0.6 : 0.3) * Math.sqrt(worth);
  if (name.isCode && name.spellings.has(spelling) && kind !== "property" && kind !== "module") {
    findings.measureAt("defines-exactly", id, weight);
    if ([spelling, qualifiedName({ name: spelling, parent })].includes(query.soleName ?? "")) {
      // When several symbols have the name, a top-level one is more likely to be meant than a member.
      const standing = parent === undefined || query.soleName !== spelling ? 1 : 0.5;
      findings.measureAt("defines-query", id, standing);
      candidate.measure("chunk-defines-query", features.lineOf(symbol), standing);
    }
    if (isTypeWithMembers(kind)) findings.measureAt("defines-type", id, weight);
  }
  const lines = ownLines(features, symbol);
  const owner = parent && query.names.get(foldName(lastName(parent)));
  if (owner && owner !== name) {
    const confidence = name.owners.has(foldName(owner.text)) ? 1 : name.isCode ? 0.5 : 0.2;
    findings.measureAt("defines-member", id, confidence);
    candidate.measure("chunk-defines-member", lines, confidence);
  }
  if (kind !== "property" && name.isCode)
    candidate.measure("chunk-defines", lines, name.isInTitle ? 1 : name.isInProse ? 0.7 : 0.35);
}

/** Returns the lines that a symbol's name describes. For a type that is one line, since its members have names too. */
function ownLines(features: DocumentFeatures, symbol: number): LineRange | number {
  const kind = features.kindOf(symbol);
  return isCallable(kind) || kind === "variable" ? features.rangeOf(symbol) : features.lineOf(symbol);
}
