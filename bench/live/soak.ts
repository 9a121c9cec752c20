import { maxOf } from "../../src/core/collections.js";
import { messageOf } from "../../src/core/errors.js";
import type { Status } from "../../src/index.js";
import { formatNumber } from "../../src/text/wording.js";
import { differing, graphFacts, searchFacts } from "../answers.js";
import type { Build } from "../build.js";
import { median, megabytesIn } from "../measure.js";
import type { Editable } from "./edits.js";
import { Server } from "./server.js";
import { SoakClient } from "./soak-client.js";

const CLIENTS = 16;
const SAMPLES = 100;
const PARTS = 5;

export interface Soak {
  server: Server;
  root: string;
  home: string;
  /** The same build, with an empty home. */
  fresh: Build;
  questions: readonly string[];
  files: readonly Editable[];
  edits: number;
}

/** In megabytes. */
type Sample = Record<"process" | "heap" | "disk", number>;

/** Runs the soak. Returns the lines of its report, and whether every answer and the final index were right. */
export async function soak(plan: Soak): Promise<{ lines: string[]; isSound: boolean }> {
  const { server, root, files, edits } = plan;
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
  const [before, start] = [await server.call<Status["metrics"]>("metrics"), performance.now()];
  let begun = 0;
  const work = async (client: SoakClient): Promise<void> => {
    while (begun < edits) {
      if (++begun % Math.ceil(edits / SAMPLES) === 0) samples.push(await sample(plan));
      await client.step().then(
        (problem) => problem && stale.push(problem),
        (error: unknown) => errors.push(messageOf(error)),
      );
    }
  };
  try {
    await Promise.all(clients.map(work));
    const [seconds, after] = [
      (performance.now() - start) / 1000,
      await server.call<Status["metrics"]>("metrics"),
    ];
    const [hits, misses] = [after.cacheHits - before.cacheHits, after.cacheMisses - before.cacheMisses];
    const { facts, wrong } = await compareWithFresh(plan);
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
      `  Home folder, most of each fifth: ${inParts("disk", maxOf)} MB`,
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

async function sample({ server, home }: Soak): Promise<Sample> {
  return { ...(await server.memory()), disk: megabytesIn(home) };
}

/** The soaked server's answers, against those of a new server that indexes the same files from an empty home. */
async function compareWithFresh({
  server,
  root,
  fresh,
  questions,
}: Soak): Promise<{ facts: number; wrong: string[] }> {
  const factsOf = async (source: Server): Promise<string[]> => [
    `root ${(await source.settled()).rootHash}`,
    ...(await graphFacts(source.answering)),
    ...(await searchFacts(source.answering, questions)),
  ];
  const kept = await factsOf(server);
  const other = await Server.start(fresh, root);
  const expected = await factsOf(other).finally(() => other.stop());
  return { facts: expected.length, wrong: differing(kept, expected) };
}
