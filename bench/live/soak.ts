import { statSync } from "node:fs";
import { join } from "node:path";
import { defaultUserSettingsFile } from "../../src/config/places.js";
import { systemClock } from "../../src/core/clock.js";
import { maxOf, sum } from "../../src/core/collections.js";
import { messageOf } from "../../src/core/errors.js";
import { Run } from "../../src/core/run.js";
import { attempt } from "../../src/service/attempts.js";
import { Runtime } from "../../src/service/runtime.js";
import type { Metrics } from "../../src/service/upkeep.js";
import { layoutOf } from "../../src/store/layout.js";
import { formatNumber } from "../../src/text/wording.js";
import { differing, graphFacts, storedFacts } from "../index-facts.js";
import { median, runCommand } from "../measure.js";
import type { Editable } from "./edits.js";
import type { Server } from "./server.js";
import { SoakClient } from "./soak-client.js";

const CLIENTS = 16;
const SAMPLES = 100;
const PARTS = 5;

export interface Soak {
  server: Server;
  root: string;
  home: string;
  /** Where a fresh index may be made. */
  scratch: string;
  files: readonly Editable[];
  edits: number;
}

/** In megabytes. */
type Sample = Record<"process" | "heap" | "log", number>;

/** Gives the lines of its report, and whether every answer and the final index were right. */
export async function soak(ground: Soak): Promise<{ lines: string[]; isSound: boolean }> {
  const { server, root, files, edits } = ground;
  const clients = Array.from(
    { length: Math.min(CLIENTS, files.length) },
    (_, id) =>
      new SoakClient(
        server,
        root,
        id,
        files.filter((_, at) => at % CLIENTS === id),
      ),
  );
  const [errors, stale, samples] = [[] as string[], [] as string[], [] as Sample[]];
  const [before, start] = [await server.call<Metrics>("metrics"), performance.now()];
  let begun = 0;
  const work = async (client: SoakClient): Promise<void> => {
    while (begun < edits) {
      if (++begun % Math.ceil(edits / SAMPLES) === 0) samples.push(await sample(ground));
      await client.step().then(
        (problem) => problem && stale.push(problem),
        (error: unknown) => errors.push(messageOf(error)),
      );
    }
  };
  try {
    await Promise.all(clients.map(work));
    const [seconds, after] = [(performance.now() - start) / 1000, await server.call<Metrics>("metrics")];
    const [hits, misses] = [after.cacheHits - before.cacheHits, after.cacheMisses - before.cacheMisses];
    const { facts, wrong } = await compareWithFresh(ground);
    const inParts = (name: keyof Sample, figure: (values: number[]) => number): string =>
      Array.from({ length: PARTS }, (_, part) =>
        samples.filter((_, at) => Math.floor((at * PARTS) / samples.length) === part),
      )
        .map((some) => formatNumber(figure(some.map((each) => each[name]))))
        .join(", ");
    const lines = [
      `Soak: ${formatNumber(edits)} edits by ${clients.length} clients in ${formatNumber(seconds)} s`,
      `  Errors: ${errors.length}. Stale answers: ${stale.length}. Cache hit rate: ${((100 * hits) / (hits + misses)).toFixed(1)}%`,
      `  Process, median of each fifth: ${inParts("process", median)} MB`,
      `  Heap, least of each fifth: ${inParts("heap", (values) => Math.min(...values))} MB`,
      `  Write-ahead logs, most of each fifth: ${inParts("log", maxOf)} MB`,
      `  Against a fresh index: ${wrong.length} differences in ${formatNumber(facts)} facts`,
      ...[errors, stale, wrong].flatMap((problems) =>
        problems.slice(0, 5).map((problem) => `  ! ${problem}`),
      ),
    ];
    return { lines, isSound: errors.length + stale.length + wrong.length === 0 };
  } finally {
    for (const client of clients) client.restore();
  }
}

async function sample({ server, root, home }: Soak): Promise<Sample> {
  const { index, artifacts, user } = layoutOf(home, root);
  const log = sum(
    [index, artifacts, user],
    (file) => statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0,
  );
  return { ...(await server.memory()), log: log / 1024 ** 2 };
}

/** What the server has stored, against what a new process makes of the same files from an empty cache. */
async function compareWithFresh({
  server,
  root,
  home,
  scratch,
}: Soak): Promise<{ facts: number; wrong: string[] }> {
  const { rootHash } = await server.settled();
  const fresh = join(scratch, "fresh-home");
  const expectedHash = JSON.parse(runCommand(fresh, ["index", "--json", "-C", root]).stdout).rootHash;
  const factsIn = async (where: string, hash: string): Promise<Set<string>> => {
    const stored = storedFacts(layoutOf(where, root).index);
    const runtime = new Runtime(where, defaultUserSettingsFile(), systemClock);
    // Whatever has to be linked now was not stored.
    const run = new Run({
      onProgress: ({ stage }) => stage === "linking" && stored.add(`unlinked files in ${where}`),
    });
    const graph = await attempt({ root, run, runtime }, graphFacts).finally(() => runtime.close());
    return new Set([`root ${hash}`, ...stored, ...graph]);
  };
  const [kept, expected] = [await factsIn(home, rootHash), await factsIn(fresh, expectedHash)];
  return { facts: expected.size, wrong: differing(kept, expected) };
}
