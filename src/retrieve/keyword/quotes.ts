import { Tally } from "../findings.js";
import type { Page } from "../page.js";
import type { Search } from "../retriever.js";

/** The files that hold the query's quotations word for word, and the lines that it was pasted from. */
export async function matchQuotes({ corpus, findings, query, run }: Search): Promise<(page: Page) => void> {
  const [worths, asked] = [new Tally(), new Tally()];
  const held = new Set<string>();
  for (const quote of query.quotes) {
    const holders: string[] = [];
    for (const file of await corpus.mayContain([quote])) {
      if (findings.indexOf(file.path) === undefined) continue;
      await run.pause();
      if ((await corpus.text(file)).includes(quote)) holders.push(file.path);
    }
    const isAsked = query.length === 0 && query.title.includes(`"${quote}"`);
    for (const path of holders) {
      held.add(quote);
      worths.add(path, 1 / Math.sqrt(holders.length));
      if (isAsked) asked.add(path, 1);
    }
  }
  for (const [path, worth] of worths) findings.find("quoted", path, Math.log1p(worth));
  for (const [path, count] of asked) findings.find("quoted-exactly", path, count);

  return (page) => {
    const { lines, file } = page;
    for (const quote of worths.has(file.path) ? held : []) {
      for (let at = lines.text.indexOf(quote); at >= 0; at = lines.text.indexOf(quote, at + quote.length))
        page.measure("chunk-quoted", lines.lineAt(at), 1);
    }
    if (query.pasted.size === 0) return;
    const pasted = new Set<string>();
    for (const [index, line] of lines.text.split("\n").entries()) {
      if (!query.pasted.has(line.trim())) continue;
      pasted.add(line.trim());
      page.measure("chunk-pasted", index + 1, 1);
    }
    findings.measure("pasted", file.path, Math.log1p(pasted.size));
  };
}
