import { Lines } from "../../text/lines.js";
import type { CandidateFile } from "../candidate-file.js";
import { Tally } from "../findings.js";
import type { Measurers, Search } from "../retriever.js";

/** Up to this many lines, searching a text for each is quicker than splitting the text. */
const FEW_LINES = 8;

/** Finds the files that contain the query's quotations exactly, and the lines that were pasted into the query. */
export async function matchQuotes({ corpus, findings, query, run }: Search): Promise<Measurers> {
  const [worths, asked] = [new Tally<number>(), new Tally<number>()];
  /** Maps each quotation that was found to whether the query explicitly asks for that text. */
  const held = new Map<string, boolean>();
  for (const quote of query.quotes) {
    const isAsked = query.length < 1 && query.title.includes(`"${quote}"`);
    const ids: number[] = [];
    for (const file of await corpus.mayContain([quote])) {
      const id = findings.idOf(file.path);
      // Only candidates can contain a quoted sentence. An explicit quotation may be punctuation or part of a word, so
      // it is looked for in every file.
      if (id === undefined || !(isAsked || findings.isFound[id])) continue;
      await run.pause();
      if ((await corpus.text(file)).includes(quote)) ids.push(id);
    }
    if (isAsked && query.isOneLine && ids.length === 0)
      run.warn(`No file holds ${JSON.stringify(quote)} exactly, so its words were searched for.`);
    for (const id of ids) {
      held.set(quote, isAsked);
      worths.add(id, 1 / Math.sqrt(ids.length));
      if (isAsked) asked.add(id, 1 - query.length);
    }
  }
  for (const [id, worth] of worths) findings.findAt("quoted", id, Math.log1p(worth));
  for (const [id, count] of asked) findings.findAt("quoted-exactly", id, count);

  return {
    async measureChunks(candidates): Promise<void> {
      for (const candidate of candidates) {
        if (worths.has(candidate.id)) measureQuoted(candidate, await candidate.text(), held);
        const pasted = [...query.pasted].filter((line) => candidate.features.mayHaveLine(line));
        if (pasted.length > 0) measurePasted(candidate, await candidate.text(), new Set(pasted));
      }
    },
  };
}

function measureQuoted(candidate: CandidateFile, text: string, quotes: ReadonlyMap<string, boolean>): void {
  const lines = new Lines(text);
  for (const [quote, isAsked] of quotes)
    for (let at = text.indexOf(quote); at >= 0; at = text.indexOf(quote, at + quote.length))
      candidate.measure(isAsked ? "chunk-quoted-exactly" : "chunk-quoted", lines.lineAt(at), 1);
}

function measurePasted(candidate: CandidateFile, text: string, pasted: ReadonlySet<string>): void {
  if (pasted.size <= FEW_LINES && ![...pasted].some((line) => text.includes(line))) return;
  text.split("\n").forEach((line, index) => {
    if (pasted.has(line.trim())) candidate.measure("chunk-pasted", index + 1, 1);
  });
}
