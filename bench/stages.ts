import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../src/core/sha256.js";
import { termsOfDocument } from "../src/indexer/document-terms.js";
import { isGrammar } from "../src/outline/grammar.js";
import { grammarOf } from "../src/outline/languages.js";
import { loadGrammar } from "../src/outline/load.js";
import { outlineText } from "../src/outline/outliner.js";
import { Parse } from "../src/outline/parse.js";
import { descriptorNamed } from "../src/outline/registry.js";
import { packOutline } from "../src/store/packed-outline.js";
import { filterOf } from "../src/text/trigram-filter.js";
import type { Row } from "./measure.js";

/** About this many bytes are processed, and the times are scaled up from them. */
const SAMPLE_BYTES = 12 * 1024 * 1024;
const DEADLINE_MS = 60_000;

/** Times each step of indexing alone on one core, scaled to all files. The first three steps set a lower bound. */
export async function measureStages(
  root: string,
  files: readonly { path: string; size: number }[],
): Promise<Row[]> {
  const totals = new Map<string, number>();
  const timed = async <T>(name: string, action: () => T | Promise<T>): Promise<T> => {
    const start = performance.now();
    const result = await action();
    totals.set(name, (totals.get(name) ?? 0) + performance.now() - start);
    return result;
  };
  const allBytes = files.reduce((total, { size }) => total + size, 0);
  const step = Math.ceil(allBytes / SAMPLE_BYTES);
  let sampled = 0;
  for (const { path, size } of files.filter((_, at) => at % step === 0)) {
    sampled += size;
    const bytes = await timed("reading", () => readFileSync(join(root, path)));
    await timed("hashing", () => sha256(bytes));
    const [text, grammar] = [bytes.toString(), grammarOf(path)];
    const descriptor = descriptorNamed(grammar);
    if (grammar && descriptor && isGrammar(descriptor)) {
      const parse = new Parse(await loadGrammar(grammar), text, DEADLINE_MS);
      const tree = await timed("bare parsing", () => parse.root());
      await timed("the query", () => parse.matches(tree));
      parse.free();
    }
    const outline = await timed("outline, with those two", () => outlineText(text, grammar, DEADLINE_MS));
    await timed("packing the outline", () => packOutline(outline));
    await timed("search terms", () => termsOfDocument(text, outline));
    await timed("trigrams", () => filterOf(text));
  }
  return Array.from(totals, ([name, ms]) => ({
    name: `Stage: ${name}`,
    value: (ms * allBytes) / sampled,
    unit: "ms",
  }));
}
