import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { GeneratedContext, IndexResult } from "../src/index.js";
import { formatNumber } from "../src/text/wording.js";
import { median, megabytesIn, type Row, runCommand, runTimed, TASK, time } from "./measure.js";

export interface Subject {
  root: string;
  /** Empty at first, and indexed afterwards. */
  home: string;
  scratch: string;
  edit(): void;
}

const RUNS = 3;
const STARTS = 21;

/** What a user at a terminal waits for, the start of the process included. */
export async function* measureCommands({ root, home, scratch, edit }: Subject): AsyncGenerator<Row> {
  const pack = ["pack", "--task", TASK, "--json", "-C", root];
  const firsts = Array.from({ length: RUNS }, () => runCommand(mkdtempSync(join(scratch, "home-")), pack));
  const { metadata }: GeneratedContext = JSON.parse(firsts[0]?.stdout ?? "");
  yield { name: "First pack", value: median(firsts.map(({ ms }) => ms)), unit: "ms", note: metadata.index };
  yield { name: "First pack, memory", value: median(firsts.map(({ peakMB }) => peakMB)), unit: "MB" };

  const index = ["index", "--json", "-C", root];
  const cold = runCommand(home, index, { REPOBRIEF_EMBEDDER: "off" });
  const { parsed }: IndexResult = JSON.parse(cold.stdout);
  yield { name: "Index", value: cold.ms, unit: "ms", note: `${formatNumber(parsed)} parsed, no vectors` };
  yield { name: "Index, memory", value: cold.peakMB, unit: "MB" };
  yield { name: "Index, disk", value: megabytesIn(home), unit: "MB" };

  const embedding = runCommand(home, index);
  const { embedded, vectors }: IndexResult = JSON.parse(embedding.stdout);
  if (vectors.problem) throw new Error(vectors.problem);
  yield {
    name: "Embedding",
    value: embedding.ms,
    unit: "ms",
    note: `${formatNumber(embedded)} chunks, and the download`,
  };
  yield { name: "Embedding, disk in all", value: megabytesIn(home), unit: "MB", note: "with the model" };

  yield {
    name: "Index after one edit",
    value: await time(RUNS, () => runCommand(home, index), edit),
    unit: "ms",
  };
  yield {
    name: "Search",
    value: await time(RUNS, () => runCommand(home, ["search", TASK, "-C", root])),
    unit: "ms",
  };
  yield { name: "Pack", value: await time(RUNS, () => runCommand(home, pack)), unit: "ms" };

  const starts = Array.from({ length: STARTS }, () => [
    runCommand(home, ["--help"]).ms,
    runTimed([process.execPath, "-e", "0"]).ms,
  ]);
  yield {
    name: "Help, beyond Node's start",
    value: median(starts.map(([ours = 0, bare = 0]) => ours - bare)),
    unit: "ms",
  };
}
