import { posix } from "node:path";
import * as z from "zod";
import { sum } from "../../../src/core/collections.js";
import { overlaps } from "../../../src/core/ranges.js";
import { chunkEvidence } from "../../../src/rank/change/chunk-evidence.js";
import type { Evidence } from "../../../src/rank/network.js";
import type { Ranker } from "../../../src/rank/ranker.js";
import { isChange } from "../../../src/retrieve/query/query.js";
import type { Case } from "../cases.js";

export const NETWORK_NAMES = ["file", "test", "chunk", "confidence"] as const;

/** The items that one network judged for one case, each labelled 1 if it is right. */
export const exampleSchema = z.object({
  network: z.enum(NETWORK_NAMES),
  set: z.string(),
  repo: z.string(),
  /** The number of the case's gold files. */
  answers: z.int(),
  /** For the chunk network: how many chunks the case edits, in all of its files. */
  editedChunks: z.int().optional(),
  labels: z.array(z.number()),
  offsets: z.array(z.number()),
  measures: z.record(z.string(), z.array(z.number())),
});

export type Example = z.output<typeof exampleSchema>;
export type NetworkName = Example["network"];

/** An answer counts as right if a gold file is among so many of the first. */
const FIRST_FILES = 10;

/** What the networks read for a case. A case without gold files asks about something that the repository lacks. */
export async function examplesOf(ranker: Ranker, labels: Case, set: string): Promise<Example[]> {
  const { repo, root = "", gold_files: gold, gold_tests: tests, gold_spans: spans = [] } = labels;
  const examples: Example[] = [];
  const add = (network: NetworkName, { offsets, measures }: Evidence, areRight: boolean[]): void => {
    const rounded = (values: ArrayLike<number>): number[] =>
      Array.from(values, (value) => Math.round(value * 1000) / 1000);
    examples.push({
      network,
      set,
      repo,
      answers: gold.length,
      labels: areRight.map(Number),
      offsets: rounded(offsets),
      measures: Object.fromEntries(Array.from(measures, ([name, values]) => [name, rounded(values)])),
    });
  };
  const among =
    (paths: readonly string[]) =>
    ({ file }: { file: { path: string } }): boolean =>
      paths.includes(posix.join(root, file.path));

  const first = await ranker.bestCandidates({ limit: FIRST_FILES });
  add("confidence", ranker.confidenceEvidence().evidence, [first.some(among(gold))]);
  if (spans.length === 0 || !isChange(ranker.query)) return examples;

  const stage = await ranker.secondStage();
  const files = await stage.pool({ limit: 1 });
  add("file", files, files.candidates.map(among(gold)));
  if (tests) {
    const pool = await stage.pool({ limit: 1, role: "test" });
    add("test", pool, pool.candidates.map(among(tests)));
  }
  const edited = await ranker.bestCandidates({
    limit: gold.length,
    acceptsFile: (file) => among(gold)({ file }),
  });
  for (const { file, candidate, chunks } of edited) {
    const own = spans.filter(({ path }) => path === posix.join(root, file.path));
    add(
      "chunk",
      chunkEvidence(candidate, chunks, ranker.query),
      chunks.map((chunk) =>
        own.some(({ start, end }) => overlaps(chunk, { startLine: start, endLine: end })),
      ),
    );
  }
  const ofChunks = examples.filter(({ network }) => network === "chunk");
  const editedChunks = sum(ofChunks, (each) => sum(each.labels, Number));
  for (const example of ofChunks) example.editedChunks = editedChunks;
  return examples;
}
