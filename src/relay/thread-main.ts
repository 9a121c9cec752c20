// The program of the thread that a `ThreadedService` runs its service in.
import { parentPort, workerData } from "node:worker_threads";
import { failureFrom } from "../core/thread.js";
import { perform } from "../service/callable.js";
import { ContextService } from "../service/context-service.js";
import { throttled } from "./protocol.js";
import type { Order, Report } from "./threaded-service.js";

const service = new ContextService(workerData);
const report = (message: Report): void => parentPort?.postMessage(message);
/** By id: the calls in flight, and the watches that are held. */
const stoppers = new Map<number, AbortController>();

service.on("context-updated", (update) => report({ event: ["context-updated", update] }));
service.on("warning", (warning) => report({ event: ["warning", warning] }));
// V8 collects when it needs room, and so an idle thread would keep all that it has let go of.
service.on("idle", () => {
  if (!process.features.inspector) return;
  const session = new (process.getBuiltinModule("node:inspector").Session)();
  session.connect();
  session.post("HeapProfiler.collectGarbage", () => setImmediate(() => session.disconnect()));
});

async function obey({ id, call, watch, wantsProgress }: Order, signal: AbortSignal): Promise<unknown> {
  const onProgress = wantsProgress ? throttled((progress) => report({ id, progress })) : undefined;
  if (call) return perform(service, call, { signal, onProgress });
  if (watch === undefined) return service.close();
  const unwatch = await service.watch(watch, { signal });
  if (signal.aborted) return unwatch();
  signal.addEventListener("abort", unwatch);
}

parentPort?.on("message", async (order: Order) => {
  const { id, isCancelled, watch } = order;
  const stopper = stoppers.get(id) ?? new AbortController();
  if (isCancelled) {
    stoppers.delete(id);
    return stopper.abort();
  }
  stoppers.set(id, stopper);
  try {
    report({ id, reply: await obey(order, stopper.signal) });
    if (watch === undefined) stoppers.delete(id);
  } catch (error) {
    report({ id, failure: failureFrom(error) });
    stoppers.delete(id);
  }
});
