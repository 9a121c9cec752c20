import { resolvePathsFrom } from "../config/places.js";
import { type Progress, Run } from "../core/run.js";
import { failureFrom } from "../core/thread.js";
import { type Calls, callsThrough, perform } from "../service/callable.js";
import { ContextService, runtimeOf } from "../service/context-service.js";
import { finishIndex } from "../service/scheduling/finish-index.js";
import type { CommandLine, CommandResult, Update } from "./protocol.js";
import type { Order, ProcessOptions, Report, Task } from "./service-process.js";
import { schedulerOf, Workspaces } from "./workspaces.js";

/** Runs a command for a client. It gives undefined when the command must run in the client's own process. */
export type RunCommand = (
  line: CommandLine,
  tools: { service: Calls; signal: AbortSignal; showProgress(text: string): void },
) => Promise<CommandResult | undefined>;

const PROGRESS_MS = 50;

/** The child's side of a `ServiceProcess`. The command line is a layer above, so it is passed in. */
export function serveOrders({ roots, watch, cwd, state }: ProcessOptions, runCommand: RunCommand): void {
  resolvePathsFrom(cwd);
  // A message is lost only with the parent, and this process then ends too.
  const report = (message: Report): void => void process.send?.(message, undefined, {}, () => undefined);
  const served = new ContextService({ roots: roots ?? [], watch });
  served.on("context-updated", (update) => report({ event: ["context-updated", update] }));
  served.on("warning", (warning) => report({ event: ["warning", warning] }));
  const workspaces = new Workspaces(served, watch);
  if (state) workspaces.resume(state);
  const service = callsThrough((call, options) => workspaces.perform(call, options));
  /** By id: the tasks in flight, and the watches that are held. */
  const stoppers = new Map<number, AbortController>();

  async function obey(task: Task, signal: AbortSignal, tell?: (update: Update) => void): Promise<unknown> {
    const options = { signal, onProgress: tell && throttled((progress) => tell({ progress })) };
    switch (task.type) {
      case "command":
        return runCommand(task.line, { service, signal, showProgress: (stderr) => tell?.({ stderr }) });
      case "call":
        return workspaces.perform(task.call, options);
      case "handover":
        return workspaces.takeOver(task.handover);
      case "serve": {
        const reply = await perform(served, task.call, options);
        return task.asJson ? Buffer.from(JSON.stringify(reply)) : reply;
      }
      case "watch": {
        const unwatch = task.isRenewal
          ? schedulerOf(served).pin(task.workspace, task)
          : await served.watch(task.workspace, { signal });
        return signal.aborted ? unwatch() : signal.addEventListener("abort", unwatch);
      }
      case "finish":
        return finishIndex({ root: task.workspace, run: new Run(options), runtime: runtimeOf(served) });
      case "check":
        return workspaces.check();
      case "suspend":
        return workspaces.suspend();
      case "close":
        return workspaces.close().finally(() => setImmediate(() => process.exit()));
    }
  }

  process.on("message", async ({ id, task, wantsProgress }: Order) => {
    if (!task) {
      stoppers.get(id)?.abort();
      return void stoppers.delete(id);
    }
    const stopper = new AbortController();
    stoppers.set(id, stopper);
    const tell = wantsProgress ? (update: Update): void => report({ id, update }) : undefined;
    try {
      report({ id, reply: await obey(task, stopper.signal, tell) });
      if (task.type !== "watch") stoppers.delete(id);
    } catch (error) {
      report({ id, failure: failureFrom(error) });
      stoppers.delete(id);
    }
  });
}

/** Passes on the start of each stage, and then as much as a progress bar can show. */
function throttled(tell: (progress: Progress) => void): (progress: Progress) => void {
  let last = { stage: "", time: 0 };
  return (progress) => {
    if (progress.stage === last.stage && performance.now() - last.time < PROGRESS_MS) return;
    last = { stage: progress.stage, time: performance.now() };
    tell(progress);
  };
}
