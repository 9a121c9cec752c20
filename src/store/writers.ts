import { packageFile } from "../core/package-files.js";
import { Thread } from "../core/thread.js";
import type { WriteJob } from "./writes.js";

interface Lane {
  thread: Thread<WriteJob, unknown>;
  /** The database of each job that it has, oldest first. */
  databases: string[];
  /** When it reached the first of them. */
  since: number;
}

const MAX_THREADS = 3;
/** Starting a thread takes longer than waiting for a write that is younger than this. */
const SLOW_MS = 50;

/** The threads that write. There is one, unless a long write to one database would hold up those to others. */
export class Writers {
  readonly #lanes: Lane[] = [];

  async run(database: string, job: WriteJob): Promise<unknown> {
    const lane = this.#laneFor(database);
    if (lane.databases.push(database) === 1) lane.since = performance.now();
    try {
      return await lane.thread.run(job);
    } finally {
      lane.databases.shift();
      lane.since = performance.now();
    }
  }

  /** Has the first thread start now, and not with the first write. */
  start(): void {
    (this.#lanes[0] ?? this.#addLane()).thread.start();
  }

  /** Starts a second thread with a job that changes nothing, so that no request will have to wait for its start. */
  async startSpare(job: WriteJob): Promise<void> {
    if (this.#lanes.length < 2) await this.#addLane().thread.run(job);
  }

  async stop(): Promise<void> {
    await Promise.all(this.#lanes.map(({ thread }) => thread.stop()));
  }

  #laneFor(database: string): Lane {
    const lanes = this.#lanes;
    const found =
      lanes.find(({ databases }) => databases.includes(database)) ??
      lanes.find(({ databases }) => databases.length === 0) ??
      lanes.findLast(({ since }) => performance.now() - since < SLOW_MS) ??
      lanes[MAX_THREADS - 1];
    if (found) return found;
    return this.#addLane();
  }

  #addLane(): Lane {
    const thread = new Thread<WriteJob, unknown>(packageFile("dist/store/writer-thread.js"), {
      maxYoungGenerationSizeMb: 6,
    });
    const lane = { thread, databases: [], since: 0 };
    this.#lanes.push(lane);
    return lane;
  }
}
