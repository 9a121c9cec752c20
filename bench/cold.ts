import { join } from "node:path";
import type { GeneratedContext, IndexResult } from "../src/index.js";
import { formatNumber } from "../src/text/wording.js";
import type { Build } from "./build.js";
import { addComment } from "./edits.js";
import { median, megabytesIn, type Row, runTimed, TASK, time } from "./measure.js";
import type { Subject } from "./subject.js";

const RUNS = 3;
const STARTS = 21;

/** Measures the way from an empty home to a complete index. `withHome` returns this build with a named home. */
export async function* measureCold(
  { root, file }: Subject,
  withHome: (name: string) => Build,
): AsyncGenerator<Row> {
  const build = withHome("cold");
  const edit = (): void => addComment(join(root, file));
  const pack = ["pack", "--task", TASK, "--json", "-C", root];
  const firsts = Array.from({ length: RUNS }, (_, run) => {
    const first = withHome(`first-${run}`);
    // A command answers early only if the resident process will finish the index.
    const finished = first.runWithDefaults(pack);
    first.stop();
    return finished;
  });
  const { metadata }: GeneratedContext = JSON.parse(firsts[0]?.stdout ?? "");
  yield { name: "First pack", value: median(firsts.map(({ ms }) => ms)), unit: "ms", note: metadata.index };
  yield { name: "First pack, memory", value: median(firsts.map(({ peakMB }) => peakMB)), unit: "MB" };

  const index = ["index", "--json", "-C", root];
  const cold = build.run(index, { REPOBRIEF_EMBEDDER: "off" });
  const { parsed }: IndexResult = JSON.parse(cold.stdout);
  yield { name: "Index", value: cold.ms, unit: "ms", note: `${formatNumber(parsed)} parsed, no vectors` };
  yield { name: "Index, memory", value: cold.peakMB, unit: "MB" };
  yield { name: "Index, disk", value: megabytesIn(build.home), unit: "MB" };

  const embedding = build.run(index);
  const { embedded, vectors }: IndexResult = JSON.parse(embedding.stdout);
  if (vectors.problem) throw new Error(vectors.problem);
  yield {
    name: "Embedding",
    value: embedding.ms,
    unit: "ms",
    note: `${formatNumber(embedded)} chunks`,
  };
  yield {
    name: "Embedding, disk in all",
    value: megabytesIn(build.home),
    unit: "MB",
  };

  yield {
    name: "Index after one edit",
    value: await time(RUNS, () => build.run(index), edit),
    unit: "ms",
  };
  yield {
    name: "Search",
    value: await time(RUNS, () => build.run(["search", TASK, "-C", root])),
    unit: "ms",
  };
  yield { name: "Pack", value: await time(RUNS, () => build.run(pack)), unit: "ms" };

  const starts = Array.from({ length: STARTS }, () => [
    build.run(["--help"]).ms,
    runTimed([process.execPath, "-e", "0"]).ms,
  ]);
  yield {
    name: "Help, beyond Node's start",
    value: median(starts.map(([ours = 0, bare = 0]) => ours - bare)),
    unit: "ms",
  };
}
