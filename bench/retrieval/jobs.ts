import { fork } from "node:child_process";
import { once } from "node:events";
import { forEachLimited } from "../../src/core/concurrency.js";
import type { Parts } from "./measure-case.js";
import type { Example } from "./networks/examples.js";
import type { Networks } from "./networks/fit.js";
import { failureOf, type Outcome } from "./outcome.js";
import type { Shard } from "./plan.js";
import type { Sample } from "./samples.js";
import type { Weights } from "./weights.js";

export interface Job {
  shard: Shard;
  work: string;
  home: string;
  weights?: Weights;
  networks?: Networks;
  parts: Parts;
}

export interface JobMessage {
  outcome: Outcome;
  samples: Sample[];
  examples: Example[];
}

type Listener = (message: JobMessage) => void;

async function runInChild(job: Job, listener: Listener): Promise<void> {
  const child = fork(new URL("job.ts", import.meta.url), { stdio: ["ignore", "ignore", "inherit", "ipc"] });
  let answered = 0;
  child.on("message", (message: JobMessage | "ready") => {
    if (message === "ready") child.send(job);
    else {
      answered++;
      listener(message);
    }
  });
  const [code, signal] = await once(child, "close");
  const error = `The process for ${job.shard.name} ended early, with ${signal ?? `status ${code}`}.`;
  for (const each of job.shard.cases.slice(answered))
    listener({ outcome: failureOf(each, error), samples: [], examples: [] });
}

/** Runs each job in its own process, `count` at a time. The listener is called once for every case. */
export function runJobs(jobs: readonly Job[], count: number, listener: Listener): Promise<void> {
  return forEachLimited(jobs, { count, weight: count, weightOf: () => 1 }, (job) =>
    runInChild(job, listener),
  );
}
