import { connect } from "node:net";
import { resolve } from "node:path";
import { resolveFolder } from "../config/real-path.js";
import { codeOf, RepobriefError } from "../core/errors.js";
import { toWorkspacePath } from "../core/paths.js";
import type { CallOptions } from "../core/run.js";
import { errorFrom } from "../core/thread.js";
import { type Call, type Calls, callsThrough, perform, SCOPED_CALLS } from "../service/callable.js";
import type { ContextService } from "../service/context-service.js";
import { currentSetup, isOwn, readNotes, removeNote } from "./notes.js";
import { HEARTBEAT_MS, type Message, receive, send } from "./protocol.js";

export type CommandService = Calls & Pick<ContextService, "init" | "pushToTeam" | "removeFromTeam" | "close">;

/** A server that has been silent for this long is taken to have hung. */
const PATIENCE_MS = 5 * HEARTBEAT_MS;

/** The service for one command. A running server answers if it can. Every call is safe to repeat here if it fails to. */
export function commandService(root: string): CommandService {
  let started: Promise<ContextService> | undefined;
  const local = (): Promise<ContextService> => {
    // Imported late, since loading it takes longer than a server takes to answer.
    started ??= import("../service/context-service.js").then(
      ({ ContextService }) => new ContextService({ roots: [root], background: "process", watch: false }),
    );
    return started;
  };
  return {
    ...callsThrough(async (call, options) => {
      const served = await askServers(portable(call), options);
      return served ? served.reply : perform(await local(), call, options);
    }),
    init: async (workspace) => (await local()).init(workspace),
    pushToTeam: async (...call) => (await local()).pushToTeam(...call),
    removeFromTeam: async (...call) => (await local()).removeFromTeam(...call),
    close: async () => (await started)?.close(),
  };
}

/** So that it means to the server what it would mean here. */
function portable({ method, workspace, request }: Call): Call {
  const { outputFile } = (request ?? {}) as { outputFile?: string };
  const own = SCOPED_CALLS.some((each) => each === method) && {
    useWorkingSet: false,
    outputFile: outputFile && resolve(outputFile),
  };
  return { method, workspace: resolveFolder(workspace), request: { ...request, ...own } };
}

async function askServers(call: Call, options: CallOptions | undefined): Promise<Message | undefined> {
  for (const [file, note] of readNotes()) {
    const holdsIt = note.roots.some((root) => toWorkspacePath(root, call.workspace) !== undefined);
    if (!holdsIt || note.setup !== currentSetup() || !isOwn(note)) continue;
    try {
      const answer = await ask(note.socket, call, options);
      if (answer) return answer;
    } catch (error) {
      if (error instanceof RepobriefError || codeOf(error) === undefined) throw error;
      if (codeOf(error) === "ECONNREFUSED" || codeOf(error) === "ENOENT") removeNote(file, note);
    }
  }
  return undefined;
}

/** Undefined if the server has stopped. */
async function ask(path: string, call: Call, options: CallOptions | undefined): Promise<Message | undefined> {
  const socket = connect(path).setTimeout(PATIENCE_MS, () => socket.destroy());
  try {
    send(socket, call);
    for await (const { progress, reply, failure } of receive<Message>(socket)) {
      if (progress) options?.onProgress?.(progress);
      if (reply) return { reply };
      if (failure?.code === "service_closed") break;
      if (failure) throw errorFrom(failure);
    }
    return undefined;
  } finally {
    socket.destroy();
  }
}
