import { getOrCreate, maxOf, required, sum } from "../../core/collections.js";
import { SOURCE } from "../../core/file-role.js";
import { indexOfPath } from "../../core/lists.js";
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
/** A chunk is longer only when it is one long line. */
const MAX_CHUNK_LENGTH = 4000;
const CALLED = /\b([A-Za-z_]\w{2,60})(?=\()|\b([A-Z]\w{2,60})/g;

/** Searches again with the names in the best chunks, for their callers, their callees and their siblings. */
export async function followNames({ corpus, findings }: Search, leads: Leads): Promise<Reader> {
  const ofFiles = leads.files.slice(0, FILES_FOLLOWED).map(cluesIn);
  const trails = [
    ...ofFiles.map(({ lead, terms }) => ({ signal: "like-best" as const, lead, terms })),
    ...ofFiles.map(({ lead, definedTerms }) => ({
      signal: "calls-best" as const,
      lead,
      terms: definedTerms,
    })),
    ...leads.tests.map(cluesIn).map(({ lead, terms }) => ({ signal: "like-test" as const, lead, terms })),
  ];
  const matches = await corpus.candidates({
    readings: trails.map(({ terms }) => terms),
    names: [...new Set(ofFiles.flatMap(({ defined, called }) => [...defined.keys(), ...called.keys()]))],
    isTextOnly: true,
  });
  const { files, matched } = matches;
  const roles = findings.table.roles;
  const totals = new Map<FileSignal, Float64Array>();
  const scales = trails.map(({ signal, lead }, trail) => {
    const scores = matches.scores(trail, "bestChunk");
    const [scale, own] = [maxOf(scores) || 1, indexOfPath(files, lead.file.path)];
    // Of a function with many callers, no one caller is likely to matter.
    let callers = 0;
    for (let at = 0; signal === "calls-best" && at < scores.length; at++)
      if ((scores[at] as number) / scale > 0.5 && roles[matched[at] as number] === SOURCE) callers++;
    const crowd = Math.sqrt(Math.max(1, callers / 3));
    const total = getOrCreate(totals, signal, () => new Float64Array(scores.length));
    for (let at = 0; at < scores.length; at++) {
      const share = (scores[at] as number) / scale;
      if (share > 0 && roles[matched[at] as number] === SOURCE && matched[at] !== own)
        (total[at] as number) += (lead.chance * share * share) / crowd;
    }
    return scale;
  });
  for (const [signal, total] of totals) findings.setColumn(signal, total.map(Math.sqrt), matched);

  const definers = new Map(
    Array.from(matches.definers, ([name, all]) => [
      name,
      sum(all, (index) => Number(roles[index] === SOURCE)) || 1,
    ]),
  );
  return (page) => {
    const column = page.column("chunk-like-best");
    for (const [trail, { lead, defined, called }] of ofFiles.entries()) {
      const chunks = matches.chunksOf(indexOfPath(files, page.file.path) ?? -1, trail);
      for (let i = 0; i < chunks.length; i++)
        (column[i] as number) += (lead.chance * (chunks[i] as number)) / (scales[trail] as number);
      for (const { symbol, lines } of page.functions) {
        const name = foldName(symbol.name);
        const worthIn = (names: Tally): number =>
          Math.sqrt((lead.chance * (names.get(name) ?? 0)) / (definers.get(name) ?? 1));
        page.measure("chunk-called", lines, worthIn(called));
        if (lead.page !== page) page.measure("chunk-same", lines, worthIn(defined));
      }
    }
  };
}

function cluesIn(lead: Lead): Clues {
  const { outline, lines, functions } = lead.page;
  const clues = {
    lead,
    defined: new Tally(),
    called: new Tally(),
    definedTerms: new Tally(),
    terms: new Tally(),
  };
  for (const { index, chance } of lead.chunks) {
    const chunk = required(outline.chunks[index], "a chunk");
    const text = lines.slice(chunk).slice(0, MAX_CHUNK_LENGTH);
    const own = new Set(
      functions.filter(({ from, to }) => from <= index && index < to).map(({ symbol }) => symbol.name),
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
