import { setImmediate } from "node:timers/promises";
import { type Warned, type Warning, warningText } from "./notice.js";

export interface Progress {
  /** `downloading` counts a model's bytes, and `sending` the tokens that go to a remote embedder. */
  stage:
    | "reading"
    | "parsing"
    | "indexing"
    | "linking"
    | "counting"
    | "waiting"
    | "downloading"
    | "embedding"
    | "sending"
    | "syncing"
    | "pushing";
  done: number;
  total: number;
}

export interface CallOptions {
  /** A folder of the workspace. Paths in the request and in the reply start there, and its files are favoured. */
  cwd?: string;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The state of one request: its cancellation signal, progress, counters and warnings. */
export class Run {
  readonly signal: AbortSignal | undefined;
  /** The call's `cwd`, as a path from the root. */
  currentFolder = "";
  readonly counts = {
    parsed: 0,
    parseTimeMs: 0,
    cacheHits: 0,
    cacheMisses: 0,
    contexts: 0,
    contextTimeMs: 0,
    contextTokens: 0,
    searches: 0,
    searchTimeMs: 0,
  };
  /** The latest progress of each stage that has started and not yet finished. */
  readonly underWay = new Map<Progress["stage"], Progress>();
  readonly #onProgress: CallOptions["onProgress"];
  readonly #warnings = new Map<string, Warning>();
  #sliceStart = performance.now();

  constructor(
    options: CallOptions = {},
    /** How long the request may work without yielding to the event loop. */
    private readonly sliceMs = 10,
  ) {
    this.signal = options.signal;
    this.#onProgress = options.onProgress;
  }

  warn(warning: Warning): void {
    this.#warnings.set(warningText(warning), warning);
  }

  get warnings(): string[] {
    return [...this.#warnings.keys()];
  }

  /** The warnings as a reply has them. */
  get warned(): Warned {
    const notices = [...this.#warnings.values()].filter((each) => typeof each !== "string");
    return { warnings: this.warnings, ...(notices.length > 0 && { notices }) };
  }

  progress(stage: Progress["stage"], done: number, total: number): void {
    const progress = { stage, done, total };
    // Some steps count from 0, and so never reach their total.
    if (done + 1 < total) this.underWay.set(stage, progress);
    else this.underWay.delete(stage);
    this.#onProgress?.(progress);
  }

  /** Call between steps of synchronous work, so that a host's other requests and aborts get through. */
  async pause(): Promise<void> {
    if (performance.now() - this.#sliceStart >= this.sliceMs) {
      await setImmediate();
      this.#sliceStart = performance.now();
    }
    this.signal?.throwIfAborted();
  }
}

/** Throttles a progress listener to the first report of each stage and then one report per interval. */
export function throttled(
  everyMs: number,
  listener: (progress: Progress) => void,
): (progress: Progress) => void {
  let last = { stage: "", time: 0 };
  return (progress) => {
    if (progress.stage === last.stage && performance.now() - last.time < everyMs) return;
    last = { stage: progress.stage, time: performance.now() };
    listener(progress);
  };
}
