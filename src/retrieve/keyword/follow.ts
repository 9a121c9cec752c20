import { maxOf, required, sum } from "../../core/collections.js";
import type { Candidate } from "../../core/corpus.js";
import { roleOf } from "../../core/file-role.js";
import { isCallable, rangeOf } from "../../core/outline.js";
import { overlaps } from "../../core/ranges.js";
import { knownTerms } from "../../text/known-terms.js";
import { foldName, forEachWord } from "../../text/terms.js";
import { Tally } from "../findings.js";
import type { Lead, Leads, Reader, Search } from "../retriever.js";
import type { FileSignal } from "../signals.js";

/** The names in a lead's best chunks, each weighted by the chance of those that have it. */
interface Clues {
  lead: Lead;
  /** Folded names of the functions that they define, and of what they call or construct. */
  defined: Tally;
  called: Tally;
  /** Search terms: of the defined names, and of every compound identifier. */
  definedTerms: Tally;
  terms: Tally;
}

const FILES_FOLLOWED = 4;
const CALLED = /\b([A-Za-z_]\w{2,60})(?=\()|\b([A-Z]\w{2,60})/g;

/** Searches again with the names in the best chunks, for their callers, their callees and their siblings. */
export async function followNames({ corpus, findings }: Search, leads: Leads): Promise<Reader> {
  const ofFiles = leads.files.slice(0, FILES_FOLLOWED).map(cluesIn);
  const all = [...ofFiles, ...leads.tests.map(cluesIn)];
  const { candidates } = await corpus.candidates({
    readings: all.flatMap(({ terms, definedTerms }) => [terms, definedTerms]),
    names: [...new Set(all.flatMap(({ defined, called }) => [...defined.keys(), ...called.keys()]))],
  });
  const sources = candidates.filter(({ file }) => roleOf(file.path) === "source");
  const definers = new Tally();
  for (const { defines } of sources) for (const name of defines) definers.add(name, 1);
  const worthOf = (names: Tally, name: string): number =>
    (names.get(name) ?? 0) / Math.max(1, definers.get(name) ?? 1);

  const totals = new Map<FileSignal, Tally>();
  const scales: number[] = [];
  for (const [at, { lead, defined, called }] of all.entries()) {
    const isTest = at >= ofFiles.length;
    const bestChunk =
      (reading: number) =>
      ({ scores }: Candidate): number =>
        maxOf(scores[reading]?.chunks ?? []);
    const add = (signal: FileSignal, measure: (candidate: Candidate) => number): void => {
      const total = totals.get(signal) ?? new Tally();
      totals.set(signal, total);
      for (const each of sources)
        if (each.file.path !== lead.file.path) total.add(each.file.path, lead.chance * measure(each));
    };
    const like = maxOf(candidates.map(bestChunk(at * 2))) || 1;
    const calls = maxOf(candidates.map(bestChunk(at * 2 + 1))) || 1;
    scales.push(like, calls);
    const spread = Math.sqrt(
      Math.max(1, sources.filter((each) => bestChunk(at * 2 + 1)(each) > calls / 2).length / 3),
    );
    add(isTest ? "like-test" : "like-best", (each) => (bestChunk(at * 2)(each) / like) ** 2);
    add(isTest ? "called-by-test" : "called-by-best", ({ defines }) =>
      Math.min(1, sum(defines, (name) => worthOf(called, name)) / 2),
    );
    if (isTest) continue;
    add("calls-best", (each) => (bestChunk(at * 2 + 1)(each) / calls) ** 2 / spread);
    add("defines-same", ({ defines }) => Math.min(1, 2 * sum(defines, (name) => worthOf(defined, name))));
  }
  for (const [signal, total] of totals)
    for (const [path, value] of total) findings.measure(signal, path, Math.sqrt(value));

  const byPath = new Map(candidates.map(({ file, scores }) => [file.path, scores]));
  return (page) => {
    for (const [at, { lead, defined, called }] of ofFiles.entries()) {
      for (const [offset, signal] of (["chunk-like-best", "chunk-calls-best"] as const).entries()) {
        const [column, chunks] = [
          page.column(signal),
          byPath.get(page.file.path)?.[at * 2 + offset]?.chunks ?? [],
        ];
        for (let i = 0; i < chunks.length; i++)
          (column[i] as number) +=
            (lead.chance * (chunks[i] as number)) / (scales[at * 2 + offset] as number);
      }
      for (const symbol of page.outline.symbols.filter(({ kind }) => isCallable(kind))) {
        const name = foldName(symbol.name);
        page.measure("chunk-called", rangeOf(symbol), Math.sqrt(lead.chance * worthOf(called, name)));
        if (lead.page !== page)
          page.measure("chunk-same", rangeOf(symbol), Math.sqrt(lead.chance * worthOf(defined, name)));
      }
    }
  };
}

function cluesIn(lead: Lead): Clues {
  const { outline, lines } = lead.page;
  const clues = {
    lead,
    defined: new Tally(),
    called: new Tally(),
    definedTerms: new Tally(),
    terms: new Tally(),
  };
  for (const { index, chance } of lead.chunks) {
    const chunk = required(outline.chunks[index], "a chunk");
    const text = lines.slice(chunk).slice(0, 4000);
    const own = new Set(
      outline.symbols
        .filter((each) => isCallable(each.kind) && overlaps(rangeOf(each), chunk))
        .map(({ name }) => name),
    );
    for (const name of own) {
      clues.defined.add(foldName(name), chance / own.size);
      clues.definedTerms.add(knownTerms(name).at(-1) ?? "", chance / own.size);
    }
    for (const name of new Set(Array.from(text.matchAll(CALLED), ([name]) => name)))
      if (!own.has(name)) clues.called.add(foldName(name), chance);
    const compounds = new Set<string>();
    forEachWord(text, (word) => {
      const terms = knownTerms(word);
      if (terms.length > 1) compounds.add(terms.at(-1) ?? "");
    });
    for (const term of compounds) clues.terms.add(term, chance);
  }
  return clues;
}
