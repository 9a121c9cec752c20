import { qualifiedName } from "../src/core/outline.js";
import { sha256 } from "../src/core/sha256.js";
import { Edges } from "../src/graph/edges.js";
import type { RequestContext } from "../src/service/request-context.js";
import { withDatabase } from "../src/store/database.js";
import { type Block, decodeBlock } from "../src/store/postings/blocks.js";
import type { Connection } from "../src/store/sqlite.js";
import { readPart } from "../src/store/vectors/parts.js";

/** Every symbol, and every edge with its target, count and confidence, as text. */
export async function graphFacts(context: RequestContext): Promise<Set<string>> {
  const { corpus } = await context.corpus({});
  const files = await corpus.files();
  const graph = await corpus.graph();
  const edges = new Edges(files, graph.set);
  const outlines = await corpus.outlines(files);
  const facts = new Set<string>();
  for (const [index, { path }] of files.entries()) {
    for (const symbol of outlines[index]?.symbols ?? [])
      facts.add(`symbol ${path}:${symbol.line} ${qualifiedName(symbol)} ${symbol.signature}`);
    facts.add(`imports ${path} ${JSON.stringify(graph.importsOf(path))}`);
    edges.from(index, (to, ...rest) => facts.add(`edge ${path} ${files[to]?.path} ${rest.join(" ")}`));
  }
  return facts;
}

/** Each stored content with a checksum of its postings and of its vectors, and each that has trigrams. */
export function storedFacts(file: string): Set<string> {
  return withDatabase(file, (index) => {
    const keysOf = (table: string): { id: number; key: string }[] =>
      index.all(`SELECT id, key FROM ${table}`);
    const sums = postingSums(index);
    const vectorsOf = (id: number): string => sha256(Buffer.concat([...partsOf(index, id)]));
    return new Set([
      ...keysOf("contents").map(({ id, key }) => `postings ${key} ${sums.get(id)}`),
      ...keysOf("trigram_contents").map(({ key }) => `trigrams ${key}`),
      ...keysOf("vector_sketches").map(({ id, key }) => `vectors ${key} ${vectorsOf(id)}`),
    ]);
  });
}

function* partsOf(index: Connection, row: number): Generator<Uint8Array> {
  for (let part = 0, data = readPart(index, row, 0); data; data = readPart(index, row, ++part)) yield data;
}

/** By content. The order of the postings does not count. */
function postingSums(index: Connection): Map<number, number> {
  const sums = new Map<number, number>();
  for (const block of index.all<Block>("SELECT first_term AS firstTerm, block AS bytes FROM postings")) {
    decodeBlock(block, "all", (term, content, chunk, count) => {
      sums.set(
        content,
        ((sums.get(content) ?? 0) + Math.imul(term ^ Math.imul(chunk + 1, 0x9e3779b1), 2 * count + 1)) | 0,
      );
    });
  }
  return sums;
}

/** The facts that only one of the two has. */
export function differing(a: ReadonlySet<string>, b: ReadonlySet<string>): string[] {
  return [...[...a].filter((fact) => !b.has(fact)), ...[...b].filter((fact) => !a.has(fact))];
}
