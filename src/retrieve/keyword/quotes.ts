import { Tally } from "../findings.js";
import type { Reader, Search } from "../retriever.js";

/** Looking for so many in a text is quicker than splitting it. */
const FEW_LINES = 8;

/** The files that hold the query's quotations word for word, and the lines that it was pasted from. */
export async function matchQuotes({ corpus, findings, query, run }: Search): Promise<Reader> {
  const [worths, asked] = [new Tally(), new Tally()];
  /** Whether each quotation that some file holds is the very thing asked for. */
  const held = new Map<string, boolean>();
  for (const quote of query.quotes) {
    const isAsked = query.length < 1 && query.title.includes(`"${quote}"`);
    const holders: string[] = [];
    for (const file of await corpus.mayContain([quote])) {
      const index = findings.indexOf(file.path);
      // A sentence is in no file that lacks its words. What is asked for may be punctuation, or part of a word.
      if (index === undefined || !(isAsked || findings.isFound[index])) continue;
      await run.pause();
      if ((await corpus.text(file)).includes(quote)) holders.push(file.path);
    }
    if (isAsked && query.isOneLine && holders.length === 0)
      run.warn(`No file holds ${JSON.stringify(quote)} exactly, so its words were searched for.`);
    for (const path of holders) {
      held.set(quote, isAsked);
      worths.add(path, 1 / Math.sqrt(holders.length));
      if (isAsked) asked.add(path, 1 - query.length);
    }
  }
  for (const [path, worth] of worths) findings.find("quoted", path, Math.log1p(worth));
  for (const [path, count] of asked) findings.find("quoted-exactly", path, count);

  return (page) => {
    const { lines, file } = page;
    for (const [quote, isAsked] of worths.has(file.path) ? held : []) {
      for (let at = lines.text.indexOf(quote); at >= 0; at = lines.text.indexOf(quote, at + quote.length))
        page.measure(isAsked ? "chunk-quoted-exactly" : "chunk-quoted", lines.lineAt(at), 1);
    }
    const pasted = [...query.pasted];
    if (pasted.length <= FEW_LINES && !pasted.some((line) => lines.text.includes(line))) return;
    for (const [index, line] of lines.text.split("\n").entries())
      if (query.pasted.has(line.trim())) page.measure("chunk-pasted", index + 1, 1);
  };
}
