import { setTimeout } from "node:timers/promises";
import { questionsFor, type Subject } from "../subject.js";
import { latencies, type Result } from "./table.js";

export type Kind = "search" | "pack";

/** Asks one build a question, and gives the time that it took. */
export type TimedClient = (kind: Kind, question: string) => Promise<number>;

export const PACK_BUDGET = 16_000;
const WARM_UP = ["read the main file", "write a log line to a stream", "compare two values"];
/** Lets the writes that follow a reply end, so that they do not slow the other build. */
const PAUSE_MS = 20;

/** Asks each question of every client in turn, and gives a list of times for each client. */
export async function askInTurn(
  clients: readonly TimedClient[],
  kind: Kind,
  questions: readonly string[],
): Promise<number[][]> {
  const times = clients.map((): number[] => []);
  for (const question of [...WARM_UP, ...questions])
    for (const [at, client] of clients.entries()) {
      times[at]?.push(await client(kind, question));
      await setTimeout(PAUSE_MS);
    }
  return times.map((each) => each.slice(WARM_UP.length));
}

export async function* measureRequests(
  subject: Subject,
  way: "http" | "library",
  clients: readonly TimedClient[],
): AsyncGenerator<Result> {
  for (const kind of ["search", "pack"] as const) {
    const name = `${way === "http" ? "HTTP" : "Library"} ${kind === "pack" ? "pack at 16k" : kind}`;
    yield* latencies(name, await askInTurn(clients, kind, questionsFor(subject, `${way} ${kind}`)));
  }
}
