import { connect } from "node:net";
import { resolve } from "node:path";
import { codeOf, RepobriefError } from "../core/errors.js";
import { toWorkspacePath } from "../core/paths.js";
import type { CallOptions } from "../core/run.js";
import type { ContextService } from "../service/context-service.js";
import { resolveFolder } from "../service/locations.js";
import { currentSetup, isOwn, readNotes, removeNote } from "./notes.js";
import {
  type Call,
  HEARTBEAT_MS,
  type Message,
  RELAYED,
  type Relayed,
  receive,
  SCOPED,
  send,
} from "./protocol.js";

export type CommandService = Pick<ContextService, Relayed | "init" | "close">;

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
  const relay =
    (method: Relayed) =>
    async (workspace: string, ...rest: unknown[]): Promise<unknown> => {
      const [request, options] = (method === "getStatus" ? [undefined, ...rest] : rest) as [
        object?,
        CallOptions?,
      ];
      const served = await askServers(
        { method, workspace: resolveFolder(workspace), request: portable(method, request) },
        options,
      );
      if (served) return served.reply;
      const service = await local();
      return Reflect.apply(service[method], service, [workspace, ...rest]);
    };
  return {
    ...(Object.fromEntries(RELAYED.map((method) => [method, relay(method)])) as Pick<
      ContextService,
      Relayed
    >),
    init: async (workspace) => (await local()).init(workspace),
    close: async () => (await started)?.close(),
  };
}

/** So that it means to the server what it would mean here. */
function portable(method: Relayed, request: { outputFile?: string } | undefined): object | undefined {
  if (!SCOPED.some((each) => each === method)) return request;
  return {
    ...request,
    useWorkingSet: false,
    ...(request?.outputFile && { outputFile: resolve(request.outputFile) }),
  };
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
    for await (const { progress, reply, error } of receive<Message>(socket)) {
      if (progress) options?.onProgress?.(progress);
      if (reply) return { reply };
      if (error?.code === "service_closed") break;
      if (error) throw new RepobriefError(error.code, error.message, error.hint);
    }
    return undefined;
  } finally {
    socket.destroy();
  }
}
