import type { ContextService, GrepResult, References, SearchReply } from "../src/index.js";
import type { RenderedCodeMap } from "../src/queries/map.js";

/** The public calls that show what an index holds, through the library or through HTTP. */
export interface Answering {
  codeMap(): Promise<RenderedCodeMap>;
  refs(request: { target: string; uses: boolean }): Promise<References>;
  search(request: { query: string }): Promise<SearchReply>;
  grep(request: { pattern: string }): Promise<GrepResult>;
}

export function answeringOf(service: ContextService, root: string): Answering {
  return {
    codeMap: () => service.getCodeMap(root),
    refs: (request) => service.getReferences(root, request),
    search: (request) => service.search(root, request),
    grep: (request) => service.grep(root, request),
  };
}

/** Every symbol, and everything that each file with symbols uses, with its line, kind and confidence. */
export async function graphFacts(source: Answering): Promise<string[]> {
  const facts: string[] = [];
  for (const [path, symbols] of Object.entries((await source.codeMap()).byFile)) {
    for (const symbol of symbols) facts.push(`symbol ${path} ${JSON.stringify(symbol)}`);
    const { references } = await source.refs({ target: path, uses: true });
    for (const reference of references) facts.push(`use ${path} ${JSON.stringify(reference)}`);
  }
  return facts;
}

/** The ranking for each query, and the lines that hold its longest word. Scores are left out, since they age. */
export async function searchFacts(source: Answering, queries: readonly string[]): Promise<string[]> {
  const facts: string[] = [];
  for (const query of queries) {
    const { results } = await source.search({ query });
    facts.push(...results.map(({ id }, rank) => `search ${query}: ${rank} ${id}`));
    const [pattern = query] = query.split(" ").sort((a, b) => b.length - a.length);
    for (const { path, line } of (await source.grep({ pattern })).matches)
      facts.push(`grep ${pattern}: ${path}:${line}`);
  }
  return facts;
}

/** The facts that only one of the two lists has. */
export function differing(a: readonly string[], b: readonly string[]): string[] {
  const [inA, inB] = [new Set(a), new Set(b)];
  return [...a.filter((fact) => !inB.has(fact)), ...b.filter((fact) => !inA.has(fact))];
}
