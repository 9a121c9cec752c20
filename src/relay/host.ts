import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, RepobriefError } from "../core/errors.js";
import type { CallOptions, Progress } from "../core/run.js";
import type { ContextService } from "../service/context-service.js";
import { currentSetup, HAS_PIPES, notesFolder, removeNote, SOCKET_PREFIX } from "./notes.js";
import { type Call, HEARTBEAT_MS, RELAYED, receive, send } from "./protocol.js";

const PROGRESS_MS = 50;

/** Answers this user's commands from the service, until the function that it gives is called. */
export async function hostCommands(
  service: ContextService,
  warn: (message: string) => void,
): Promise<() => void> {
  const [id, sockets] = [randomUUID(), new Set<Socket>()];
  const file = join(notesFolder(), `${id}.json`);
  let path = "";
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
    // The command then does the work itself, and is the one to tell of the failure.
    answer(service, socket).catch(() => socket.destroy());
  });
  const stop = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
    removeNote(file, { socket: path });
  };
  try {
    path = HAS_PIPES
      ? `\\\\.\\pipe\\${SOCKET_PREFIX}${id}`
      : join(mkdtempSync(join(tmpdir(), SOCKET_PREFIX)), "s");
    await once(server.listen(path), "listening");
    mkdirSync(notesFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify({ roots: service.roots, socket: path, setup: currentSetup() }), {
      mode: 0o600,
    });
  } catch (error) {
    stop();
    warn(`Commands will not use this server, and so will be slower: ${messageOf(error)}.`);
  }
  return stop;
}

async function answer(service: ContextService, socket: Socket): Promise<void> {
  const left = new AbortController();
  const heartbeat = setInterval(() => send(socket, {}), HEARTBEAT_MS);
  socket.on("close", () => {
    clearInterval(heartbeat);
    left.abort();
  });
  let last = { stage: "", time: 0 };
  const onProgress = (progress: Progress): void => {
    if (progress.stage === last.stage && performance.now() - last.time < PROGRESS_MS) return;
    last = { stage: progress.stage, time: performance.now() };
    send(socket, { progress });
  };
  const options: CallOptions = { signal: left.signal, onProgress };
  for await (const { method, workspace, request } of receive<Call>(socket)) {
    if (!RELAYED.includes(method)) throw new Error(`${method} is not relayed.`);
    try {
      send(socket, {
        reply: await Reflect.apply(service[method], service, [
          workspace,
          ...(request ? [request] : []),
          options,
        ]),
      });
    } catch (error) {
      if (!(error instanceof RepobriefError)) throw error;
      send(socket, { error: { code: error.code, message: error.message, hint: error.hint } });
    }
  }
}
