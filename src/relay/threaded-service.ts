import { EventEmitter } from "node:events";
import { Worker } from "node:worker_threads";
import { RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import type { CallOptions, Progress } from "../core/run.js";
import { errorFrom, type Failure } from "../core/thread.js";
import { type Call, callsThrough, type ServedService } from "../service/callable.js";
import type { ServiceEvents } from "../service/options.js";

/** A call, a workspace to watch until it is cancelled, or with neither the order to close. */
export interface Order {
  id: number;
  call?: Call;
  watch?: string;
  wantsProgress?: boolean;
  isCancelled?: boolean;
}

export interface Report {
  id?: number;
  progress?: Progress;
  reply?: unknown;
  failure?: Failure;
  event?: { [Name in keyof ServiceEvents]: [Name, ...ServiceEvents[Name]] }[keyof ServiceEvents];
}

/** A search makes much short-lived garbage, and with the default a collection falls into nearly each. */
const YOUNG_HEAP_MB = 96;

/**
 * A service in a thread of its own. Linking one huge file, or a collection of a large heap, can take a few tenths
 * of a second, and a server's health checks and refusals should not wait for that. `lost` rejects if the thread dies.
 */
export function startThreadedService(options: { roots: readonly string[]; watch: boolean }): {
  service: ServedService;
  lost: Promise<never>;
} {
  const worker = new Worker(packageFile("dist/relay/thread-main.js"), {
    workerData: options,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  const events = new EventEmitter<ServiceEvents>();
  const waiting = new Map<number | undefined, (report: Report) => void>();
  const closed = new RepobriefError(
    "service_closed",
    "The server is stopping.",
    "Try again once it has been restarted.",
  );
  let [lastId, isOver] = [0, false];
  worker.on("message", (report: Report) =>
    report.event ? Reflect.apply(events.emit, events, report.event) : waiting.get(report.id)?.(report),
  );
  worker.on("exit", () => {
    isOver = true;
    for (const hear of waiting.values())
      hear({ failure: { code: closed.code, message: closed.message, hint: closed.hint } });
  });

  const send = (order: Order, { signal, onProgress }: CallOptions = {}): Promise<unknown> =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (isOver) throw closed;
      const cancel = (): void => worker.postMessage({ id: order.id, isCancelled: true });
      worker.postMessage({ ...order, wantsProgress: onProgress !== undefined });
      signal?.addEventListener("abort", cancel);
      // A cancelled call ends only when its work has, so that the limit on work holds.
      waiting.set(order.id, ({ progress, reply, failure }) => {
        if (progress) return onProgress?.(progress);
        waiting.delete(order.id);
        signal?.removeEventListener("abort", cancel);
        if (signal?.aborted) reject(signal.reason);
        else if (failure) reject(errorFrom(failure));
        else resolve(reply);
      });
    });
  const service = Object.assign(events, {
    ...callsThrough((call, callOptions) => send({ id: ++lastId, call }, callOptions)),
    roots: options.roots,
    async watch(workspace: string, callOptions?: CallOptions): Promise<() => void> {
      const id = ++lastId;
      await send({ id, watch: workspace }, callOptions);
      return () => worker.postMessage({ id, isCancelled: true });
    },
    async close(): Promise<void> {
      events.emit("close");
      if (!isOver) await send({ id: ++lastId });
      await worker.terminate();
    },
  });
  return { service, lost: new Promise((_, reject) => worker.on("error", reject)) };
}
