import { getOrCreate } from "../../core/collections.js";
import type { CorpusFile } from "../../core/corpus.js";
import { roleOf } from "../../core/file-role.js";
import type { Confidence, Graph, Place } from "../../core/graph.js";
import { byPath } from "../../core/paths.js";
import { Companions, isNamedAsTest } from "../../graph/companions.js";
import { isDocument } from "../../graph/guesses.js";
import type { Step } from "./reach.js";
import type { Symbols } from "./symbols.js";

/** A test or a document. One that only its name ties to the subject is `guessed`. */
export interface RelatedFile {
  path: string;
  /** The number of mentions between it and the subject. */
  depth: number;
  confidence: Confidence;
}

const TEST_ATTRIBUTE = /#\[(cfg\(test\)|(\w+::)?test\b)/;

/** The tests and documents that the steps lead to, and those named after the subjects' files. Nearest first. */
export function relatedFiles(
  paths: readonly string[],
  steps: readonly Step[],
  { files, graph, symbols }: { files: ReadonlyMap<string, CorpusFile>; graph: Graph; symbols: Symbols },
): { tests: RelatedFile[]; docs: RelatedFile[] } {
  const companions = new Companions([...files.values()]);
  const own = paths.map((path) => files.get(path) as CorpusFile);
  // Helpers and fixtures lie among the tests too, and are known by being used.
  const isRunnable = (path: string): boolean =>
    roleOf(path) === "test" && (isNamedAsTest(path) || graph.dependentsOf(path).length === 0);
  const isInlineTest = (place: Place): boolean => {
    const symbol = symbols.at(place);
    if (!symbol) return false;
    return (
      TEST_ATTRIBUTE.test(symbol.signature) || isInlineTest({ path: place.path, symbol: symbol.container })
    );
  };
  const runnable = new Set([...new Set(steps.map(({ within }) => within.path))].filter(isRunnable));
  return {
    tests: nearestFirst(
      steps.filter(({ within }) => runnable.has(within.path) || isInlineTest(within)),
      own.flatMap((file) => companions.testsOf(file)).filter(isRunnable),
    ),
    docs: nearestFirst(
      steps.filter(({ within, depth }) => depth === 1 && isDocument(files.get(within.path) as CorpusFile)),
      own.flatMap((file) => companions.docsOf(file)),
    ),
  };
}

function nearestFirst(steps: readonly Step[], named: readonly string[]): RelatedFile[] {
  const found = new Map(
    named.map((path): [string, RelatedFile] => [path, { path, depth: 1, confidence: "guessed" }]),
  );
  for (const {
    within: { path },
    depth,
    confidence,
  } of steps) {
    // Steps come in the order of their depth.
    const file = getOrCreate(found, path, () => ({ path, depth, confidence }));
    if (confidence === "resolved") file.confidence = confidence;
  }
  const isGuessed = ({ confidence }: RelatedFile): number => Number(confidence === "guessed");
  return [...found.values()].sort((a, b) => a.depth - b.depth || isGuessed(a) - isGuessed(b) || byPath(a, b));
}
