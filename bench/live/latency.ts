import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { maxOf } from "../../src/core/collections.js";
import type { GeneratedContext, GrepResult, SearchReply } from "../../src/index.js";
import { formatNumber } from "../../src/text/wording.js";
import { editFile } from "../edits.js";
import { type Row, time } from "../measure.js";
import { percentile } from "../retrieval/averages.js";
import { type Editable, newName, randomNumbers, withDefinition } from "./edits.js";
import type { Server } from "./server.js";

export const SAVES = 100;
const NAMED_FILES = 5;
/** The pause before a save is up to this long, so that saves meet the background at every stage of its work. */
const MAX_PAUSE_MS = 300;

/** Asks for /healthz fifty times a second, from the server's start until it has indexed everything. */
export async function measureHealth(server: Server): Promise<Row[]> {
  // A process's first request is slow because it loads the HTTP client, so that one is not measured.
  await fetch("data:,");
  const [start, times] = [performance.now(), [] as number[]];
  let isSettled = false;
  const settling = server.settled().finally(() => {
    isSettled = true;
  });
  const polling = async (): Promise<void> => {
    for (; !isSettled; await setTimeout(20)) {
      const asked = performance.now();
      await (await server.fetch("/healthz")).text();
      times.push(performance.now() - asked);
    }
  };
  const [{ metrics }] = await Promise.all([settling, polling()]);
  const slow = `${formatNumber(times.filter((ms) => ms > 50).length)} of ${formatNumber(times.length)} over 50 ms`;
  return [
    {
      name: "Server, until all is indexed",
      value: performance.now() - start,
      unit: "ms",
      note: `${formatNumber(metrics.filesParsed)} parsed so far`,
    },
    {
      name: "/healthz meanwhile",
      value: percentile(times, 0.99),
      unit: "ms",
      note: `99th percentile; most ${formatNumber(maxOf(times))}, ${slow}`,
    },
  ];
}

/** Times each save, from just before the file is written until a reply with its new definition has been read. */
export async function measureSaves(
  server: Server,
  root: string,
  files: readonly Editable[],
): Promise<Record<"searches" | "packs", number[]>> {
  const random = randomNumbers(Date.now());
  const timeSaves = async (
    among: readonly Editable[],
    shows: (name: string, path: string) => Promise<boolean>,
  ): Promise<number[]> => {
    const times: number[] = [];
    for (let save = 0; save < SAVES; save++) {
      await setTimeout(random(MAX_PAUSE_MS));
      const [file, name] = [among[save % among.length] as Editable, newName(random)];
      const start = performance.now();
      editFile(join(root, file.path), withDefinition(file, name));
      if (!(await shows(name, file.path)))
        throw new Error(`The reply after saving ${file.path} lacks ${name}.`);
      times.push(performance.now() - start);
    }
    return times;
  };
  const named = files.slice(0, NAMED_FILES);
  const pack = (): Promise<GeneratedContext> =>
    server.call("generate", { files: named.map(({ path }) => path), maxTokens: "64k" });
  const searches = await timeSaves(files, async (query, saved) => {
    const { results } = await server.call<SearchReply>("search", { query });
    return results.some(({ path, content }) => path === saved && content.includes(query));
  });
  await pack();
  return { searches, packs: await timeSaves(named, async (name) => (await pack()).text.includes(name)) };
}

export async function measureGrep(server: Server, pattern: string): Promise<Row> {
  const grep = (): Promise<GrepResult> => server.call("grep", { pattern });
  const { matches, candidateFiles } = await grep();
  const note = `${matches.length} lines, ${candidateFiles} files read`;
  return { name: "Server grep", value: await time(11, grep), unit: "ms", note };
}
