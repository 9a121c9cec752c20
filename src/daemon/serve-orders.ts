import { resolvePathsFrom } from "../config/places.js";
import { type CallOptions, Run, throttled } from "../core/run.js";
import { failureFrom } from "../core/thread.js";
import { type Calls, callsThrough, perform } from "../service/callable.js";
import { ContextService, runtimeOf } from "../service/context-service.js";
import { finishIndex } from "../service/scheduling/finish-index.js";
import type { CommandLine, CommandResult, ToolCall, ToolReply, Update } from "./protocol.js";
import type { Order, ProcessOptions, Report, Task } from "./service-process.js";
import { schedulerOf, Workspaces } from "./workspaces.js";

/** Runs a command for a client. Returns undefined when the command must run in the client's own process. */
export type RunCommand = (
  line: CommandLine,
  tools: { service: Calls; signal: AbortSignal; showProgress(text: string): void },
) => Promise<CommandResult | undefined>;

/** The front ends are in higher layers, so they are passed in instead of imported. */
interface FrontEnds {
  runCommand: RunCommand;
  runTool(service: Calls, call: ToolCall, options: CallOptions): Promise<ToolReply>;
}

const PROGRESS_MS = 50;

/** The child's side of a `ServiceProcess`. */
export function serveOrders(
  { roots, watch, cwd, state }: ProcessOptions,
  { runCommand, runTool }: FrontEnds,
): void {
  resolvePathsFrom(cwd);
  // Sending fails only when the parent has ended, and this process then ends too.
  const report = (message: Report): void => void process.send?.(message, undefined, {}, () => undefined);
  const served = new ContextService({ roots: roots ?? [], watch });
  served.on("context-updated", (update) => report({ event: ["context-updated", update] }));
  served.on("warning", (warning) => report({ event: ["warning", warning] }));
  const workspaces = new Workspaces(served, watch);
  if (state) workspaces.resume(state);
  const service = callsThrough((call, options) => workspaces.perform(call, options));
  /** The controllers of the running tasks and of the active watches, by task id. */
  const controllers = new Map<number, AbortController>();

  async function runTask(
    task: Task,
    signal: AbortSignal,
    sendUpdate?: (update: Update) => void,
  ): Promise<unknown> {
    const options = {
      signal,
      onProgress: sendUpdate && throttled(PROGRESS_MS, (progress) => sendUpdate({ progress })),
    };
    switch (task.type) {
      case "command":
        return runCommand(task.line, { service, signal, showProgress: (stderr) => sendUpdate?.({ stderr }) });
      case "call":
        return workspaces.perform(task.call, options);
      case "tool":
        return runTool(service, task.call, options);
      case "serveTool":
        return runTool(served, task.call, options);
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
      controllers.get(id)?.abort();
      return void controllers.delete(id);
    }
    const controller = new AbortController();
    controllers.set(id, controller);
    const sendUpdate = wantsProgress ? (update: Update): void => report({ id, update }) : undefined;
    try {
      report({ id, reply: await runTask(task, controller.signal, sendUpdate) });
      if (task.type !== "watch") controllers.delete(id);
    } catch (error) {
      report({ id, failure: failureFrom(error) });
      controllers.delete(id);
    }
  });
}
