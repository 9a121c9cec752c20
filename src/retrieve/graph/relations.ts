import { findPath } from "../../core/lists.js";
import { type CodeSymbol, type LineRange, qualifiedName, rangeOf } from "../../core/outline.js";
import { baseName } from "../../core/paths.js";
import { coversLine } from "../../core/ranges.js";
import type { Graph, Link, Place } from "../../graph/graph.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { BY_NAME } from "../../snapshot/file-table.js";
import type { Relation } from "../query/intent.js";

/** A place that answers a question about the graph. */
export interface Answer {
  path: string;
  /** Absent for a whole file. */
  lines?: LineRange;
  /** From 0 to 1. */
  confidence: number;
}

const GUESS_WEIGHT = 0.6;
/** An import shows that a name is used, but not how. */
const IMPORT_WEIGHT = 0.5;

export function confidenceOf({ confidence }: Pick<Link, "confidence">): number {
  return confidence === "guessed" ? GUESS_WEIGHT : 1;
}

/** Answers a question about the graph. The subject is a file if one has that name, and otherwise a symbol. */
export async function answerRelation(
  { direction, subject }: Relation,
  corpus: Corpus,
  graph: Graph,
): Promise<Answer[]> {
  const table = await corpus.table();
  const written = subject.replaceAll("\\", "/").replace(/^\.\//, "");
  const named = table
    .find(BY_NAME, baseName(written))
    .filter(({ path }) => `/${path}`.endsWith(`/${written}`));
  const linksOf = (path: string): Link[] =>
    direction === "users" ? graph.dependentsOf(path) : graph.dependenciesOf(path);
  if (named.length > 0)
    return named
      .flatMap(({ path }) => linksOf(path))
      .map((link) => ({ path: link.path, confidence: confidenceOf(link) }));

  const symbolAt = async ({ path, symbol = -1 }: Place): Promise<CodeSymbol | undefined> => {
    const file = findPath(table.files, path);
    return file && (await corpus.outlines([file]))[0]?.symbols[symbol];
  };
  const name = subject.replace(/::|[#\\]/g, ".");
  const subjects = new Map<Place, CodeSymbol>();
  for (const place of await graph.definitionsNamed(name)) {
    const symbol = await symbolAt(place);
    if (symbol && `.${qualifiedName(symbol)}`.endsWith(`.${name}`)) subjects.set(place, symbol);
  }
  if (subjects.size === 0) return [];
  if (direction === "users") {
    const { mentions } = await graph.mentionsOf([...subjects.keys()]);
    return mentions.map(({ path, line, kind, confidence }) => ({
      path,
      lines: { startLine: line, endLine: line },
      confidence: confidenceOf({ confidence }) * (kind === "import" ? IMPORT_WEIGHT : 1),
    }));
  }
  const answers: Answer[] = [];
  for (const [{ path }, symbol] of subjects) {
    for (const mention of await graph.mentionsIn(path)) {
      const used = coversLine([rangeOf(symbol)], mention.line) && (await symbolAt(mention.target));
      if (used)
        answers.push({
          path: mention.target.path,
          lines: { ...rangeOf(used), endLine: used.line },
          confidence: confidenceOf(mention),
        });
    }
  }
  return answers;
}
