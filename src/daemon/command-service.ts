import { resolve } from "node:path";
import { mayStartProcess } from "../config/background.js";
import { defaultHome, defaultUserSettingsFile } from "../config/places.js";
import { resolveFolder } from "../config/real-path.js";
import type { CallOptions } from "../core/run.js";
import { errorFrom } from "../core/thread.js";
import { HASTE } from "../indexer/first-answer/haste.js";
import { type Call, type Calls, callsThrough, perform, SCOPED_CALLS } from "../service/callable.js";
import type { ContextService } from "../service/context-service.js";
import type { Handover } from "../service/scheduling/start-resident.js";
import { startResident } from "../service/scheduling/start-resident.js";
import { type Absence, ask } from "./client.js";
import { claimStart, releaseClaim } from "./control.js";
import { needOf } from "./needs.js";
import { readNote } from "./note.js";
import { currentSetup } from "./setup.js";

export type CommandService = Calls &
  Pick<ContextService, "init" | "setup" | "pushToTeam" | "removeFromTeam" | "close">;

interface CommandOptions {
  /** Why no resident process has answered, if the caller has already asked. */
  absence?: Absence;
  /** Reports the failure of a write that happens after the reply. */
  warn(message: string): void;
}

/**
 * The service for a command that runs in its own process. The resident process answers each call if it can.
 * Otherwise the call, which is safe to repeat, is done here, and a resident process is started for the next command.
 */
export function commandService(root: string, { absence: known, warn }: CommandOptions): CommandService {
  const home = defaultHome();
  let absence = mayStartProcess() ? known : "unusable";
  let local: Promise<ContextService> | undefined;
  let starting: ReturnType<typeof start> | undefined;
  let handover: Handover | undefined;

  const openLocal = (): Promise<ContextService> => {
    // Imported late, since loading it takes longer than the resident process takes to answer.
    local ??= import("../service/context-service.js").then(async ({ ContextService, runtimeOf }) => {
      const service = new ContextService({ roots: [root], background: "process", watch: false });
      service.on("warning", ({ message }) => warn(message));
      // This command has started a resident process, so unfinished indexing is handed over to that process.
      if (await starting) {
        if (!runtimeOf(service).homeWarning) runtimeOf(service).haste = HASTE;
        runtimeOf(service).defer = async (workspace): Promise<boolean> => {
          if (runtimeOf(service).homeWarning) return false;
          handover = { workspace, need: "completion" };
          return true;
        };
      }
      return service;
    });
    return local;
  };

  async function start(): ReturnType<typeof startResident> {
    if (!claimStart(home)) return undefined;
    // Another command's process may have come up since this command looked.
    if (absence === "silent" || (await ask(readNote(home), { type: "ping" })) === "none")
      return startResident(home, defaultUserSettingsFile(), { hasClaim: true });
    releaseClaim(home);
    return undefined;
  }

  async function carry(given: Call, options: CallOptions | undefined): Promise<unknown> {
    if (!absence) {
      const answer = await ask(
        readNote(home),
        { type: "call", call: portable(given), setup: currentSetup() },
        { signal: options?.signal, onUpdate: ({ progress }) => progress && options?.onProgress?.(progress) },
      );
      if (typeof answer === "string") absence = answer;
      else if (!answer.failure) return answer.reply;
      else if (answer.failure.hint !== undefined) throw errorFrom(answer.failure);
    }
    const need = absence === "none" || absence === "silent" ? needOf(given) : undefined;
    if (need) starting ??= start();
    const reply = await perform(await openLocal(), given, options);
    if (need) handover ??= { workspace: resolveFolder(given.workspace), need };
    return reply;
  }

  return {
    ...callsThrough(carry),
    init: async (...call) => (await openLocal()).init(...call),
    setup: async (...call) => (await openLocal()).setup(...call),
    pushToTeam: async (...call) => (await openLocal()).pushToTeam(...call),
    removeFromTeam: async (...call) => (await openLocal()).removeFromTeam(...call),
    // The workspace is handed over last, so that two processes do not index it at once.
    async close(): Promise<void> {
      await (await local)?.close();
      const handOver = await starting;
      if (handOver) await handOver(handover);
      else if (handover && absence === "none")
        await ask(readNote(home), { type: "handover", handover, setup: currentSetup() });
    },
  };
}

/** Makes a call's paths absolute for the resident process. A command ignores an editor's working set. */
export function portable({ method, workspace, request, cwd }: Call): Call {
  const { outputFile } = (request ?? {}) as { outputFile?: string };
  const own = SCOPED_CALLS.some((each) => each === method) && {
    useWorkingSet: false,
    ...(outputFile && { outputFile: resolve(outputFile) }),
  };
  return { method, workspace: resolveFolder(workspace), cwd, request: { ...request, ...own } };
}
