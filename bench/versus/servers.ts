import { setTimeout } from "node:timers/promises";
import { restoreFiles } from "../edits.js";
import { chooseEditable } from "../live/edits.js";
import { measureSaves, SAVES } from "../live/latency.js";
import { Server } from "../live/server.js";
import { questionsFor, type Subject } from "../subject.js";
import { askInTurn, measureRequests, PACK_BUDGET, type TimedClient } from "./requests.js";
import { latencies, type Result } from "./table.js";

/** A server rests after two minutes, and its memory goes back at the next full collection. */
const IDLE_MS = 165_000;

/** `onReply` runs after each request, untimed. */
function clientOf(server: Server, onReply?: () => Promise<void>): TimedClient {
  return async (kind, question) => {
    const start = performance.now();
    if (kind === "search") await server.call("search", { query: question });
    else await server.call("generate", { task: question, maxTokens: PACK_BUDGET });
    const ms = performance.now() - start;
    await onReply?.();
    return ms;
  };
}

/** A server of each build for one repository. They stay up, so that other measures can run while they fall idle. */
export class Servers {
  readonly #servers: Server[] = [];
  #lastUsed = 0;

  constructor(readonly subject: Subject) {}

  async *measureBusy(): AsyncGenerator<Result> {
    for (const build of this.subject.builds) this.#servers.push(await Server.start(build, this.subject.root));
    await Promise.all(this.#servers.map((server) => server.settled()));
    const peaks = this.#servers.map(() => 0);
    const clients = this.#servers.map((server, at) =>
      clientOf(server, async () => {
        peaks[at] = Math.max(peaks[at] ?? 0, (await server.memory()).process);
      }),
    );
    yield* measureRequests(this.subject, "http", clients);
    this.#lastUsed = performance.now();
    yield { name: "Resident memory while serving, at most", unit: "MB", values: peaks };
  }

  async *measureIdle(): AsyncGenerator<Result> {
    await setTimeout(Math.max(0, this.#lastUsed + IDLE_MS - performance.now()));
    const values = await Promise.all(this.#servers.map(async (server) => (await server.memory()).process));
    yield { name: "Resident memory once idle", unit: "MB", values };
  }

  async stop(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.stop()));
  }
}

/** The builds take turns, since each save would set both servers to work. */
export async function* measureServed(subject: Subject): AsyncGenerator<Result> {
  const { root, files, builds } = subject;
  const edited = chooseEditable(
    root,
    files.map(({ path }) => path),
    SAVES,
  );
  const [searches, savedSearches, savedPacks]: [number[][], number[][], number[][]] = [[], [], []];
  for (const build of builds) {
    const server = await Server.start(build, root);
    try {
      await server.settled();
      const questions = [...questionsFor(subject, "http search"), ...questionsFor(subject, "http pack")];
      searches.push(...(await askInTurn([clientOf(server)], "search", questions)));
      const saves = await measureSaves(server, root, edited);
      savedSearches.push(saves.searches);
      savedPacks.push(saves.packs);
    } finally {
      await server.stop();
      restoreFiles();
    }
  }
  yield* latencies("Served search", searches);
  yield* latencies("From a save to a search that finds it", savedSearches);
  yield* latencies("From a save to a pack of five files", savedPacks);
}
