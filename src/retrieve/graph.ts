import { getOrCreate, groupBy, maxOf } from "../core/collections.js";
import { findFile } from "../core/corpus.js";
import type { Graph, Link, Place } from "../core/graph.js";
import { type CodeSymbol, type LineRange, type Outline, qualifiedName, rangeOf } from "../core/outline.js";
import { folderOf, subjectNameOf } from "../core/paths.js";
import { Tally } from "./findings.js";
import type { Relation } from "./query/intent.js";
import type { Lead, Retriever, Search } from "./retriever.js";
import type { FileSignal } from "./signals.js";

/** Lines that an edge leads to. Absent for a whole file. */
interface Answer {
  path: string;
  lines?: LineRange;
  sureness: number;
}

const GUESS_WEIGHT = 0.6;
/** A neighbour with this much of the best files' weight is a candidate, even with none of the query's words. */
const LEAST_SHARE = 0.15;

/** Answers "what calls X" and "what does X use" from edges, and finds the neighbours of the best files. */
export const graph: Retriever = async (search) => {
  const { findings, query } = search;
  const edges = await search.graph();
  const answers = query.relation ? await answer(query.relation, search, edges) : [];
  for (const { path, sureness } of answers) findings.find("related", path, sureness);
  // With no words to go by, the files that define the query's names are where to start.
  for (const { text, isCode } of search.isAlone && answers.length === 0 ? query.names.values() : []) {
    const places = isCode ? await edges.definitionsNamed(text) : [];
    for (const { path } of places) findings.find("defines", path, Math.log1p(1 / places.length));
  }
  const byPath = groupBy(answers, ({ path }) => path);
  return {
    read(page): void {
      const { path } = page.file;
      findings.measure("fan-out", path, Math.log1p(edges.dependenciesOf(path).length) / 3);
      findings.measure("central", path, Math.log1p(edges.centralityOf(path)) / 3);
      for (const { lines, sureness } of byPath.get(path) ?? [])
        if (lines) page.measure("chunk-related", lines, sureness);
    },
    async follow({ files, tests }): Promise<undefined> {
      spread(search, "used-by-best", files, (path) => edges.dependenciesOf(path));
      spread(search, "uses-best", files, (path) => edges.dependentsOf(path));
      spread(search, "tested-by-best", tests, (path) => edges.dependenciesOf(path));
      share(search, "beside-best", files, folderOf);
      share(search, "namesake-of-best", files, subjectNameOf);
    },
  };
};

function spread(
  { findings }: Search,
  signal: FileSignal,
  leads: readonly Lead[],
  linksOf: (path: string) => Link[],
): void {
  const total = new Tally();
  for (const { file, chance } of leads) {
    const links = linksOf(file.path);
    const strengths = links.map(
      ({ weight, confidence }) => Math.log1p(weight) * (confidence === "guessed" ? GUESS_WEIGHT : 1),
    );
    const strongest = maxOf(strengths) || 1;
    for (const [index, { path }] of links.entries())
      total.add(path, (chance * (strengths[index] ?? 0)) / strongest / Math.max(1, links.length / 8) ** 0.5);
  }
  for (const [path, value] of total) {
    findings.measure(signal, path, Math.sqrt(value));
    if (value >= LEAST_SHARE) findings.nominate(path);
  }
}

function share(
  { findings }: Search,
  signal: FileSignal,
  leads: readonly Lead[],
  keyOf: (path: string) => string,
): void {
  const total = new Tally();
  const own = new Map(leads.map(({ file, chance }) => [file.path, chance]));
  for (const { file, chance } of leads) total.add(keyOf(file.path), chance);
  for (const { path } of findings.files)
    findings.measure(
      signal,
      path,
      Math.sqrt(Math.max(0, (total.get(keyOf(path)) ?? 0) - (own.get(path) ?? 0))),
    );
}

async function answer({ direction, subject }: Relation, search: Search, edges: Graph): Promise<Answer[]> {
  const files = await search.corpus.files();
  const surenessOf = ({ confidence }: Pick<Link, "confidence">): number =>
    confidence === "guessed" ? GUESS_WEIGHT : 1;
  const named = files.filter(({ path }) => `/${path}`.endsWith(`/${subject}`));
  if (named.length > 0) {
    const links = named.flatMap(({ path }) =>
      direction === "users" ? edges.dependentsOf(path) : edges.dependenciesOf(path),
    );
    return links.map((link) => ({ path: link.path, sureness: surenessOf(link) }));
  }
  const outlines = new Map<string, Promise<Outline[]>>();
  const symbolAt = async ({ path, symbol = -1 }: Place): Promise<CodeSymbol | undefined> => {
    const file = findFile(files, path);
    return (
      file && (await getOrCreate(outlines, path, () => search.corpus.outlines([file])))[0]?.symbols[symbol]
    );
  };
  const name = subject.replace(/::|#/g, ".");
  const answers: Answer[] = [];
  for (const place of await edges.definitionsNamed(name)) {
    const symbol = await symbolAt(place);
    if (!symbol || !`.${qualifiedName(symbol)}`.endsWith(`.${name}`)) continue;
    if (direction === "users") {
      for (const mention of (await edges.mentionsOf([place])).mentions)
        answers.push({
          path: mention.path,
          lines: { startLine: mention.line, endLine: mention.line },
          sureness: surenessOf(mention) * (mention.kind === "import" ? 0.5 : 1),
        });
      continue;
    }
    for (const mention of await edges.mentionsIn(place.path)) {
      const used =
        mention.line >= symbol.line && mention.line <= symbol.endLine && (await symbolAt(mention.target));
      if (used)
        answers.push({ path: mention.target.path, lines: rangeOf(used), sureness: surenessOf(mention) });
    }
  }
  return answers;
}
