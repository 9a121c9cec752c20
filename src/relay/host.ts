import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, RepobriefError } from "../core/errors.js";
import { failureFrom } from "../core/thread.js";
import { type Call, perform, type ServedService } from "../service/callable.js";
import { currentSetup, HAS_PIPES, notesFolder, removeNote, SOCKET_PREFIX } from "./notes.js";
import { HEARTBEAT_MS, receive, send, throttled } from "./protocol.js";

/** Answers this user's commands from the service, until the function that it gives is called. */
export async function hostCommands(
  service: ServedService,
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

async function answer(service: ServedService, socket: Socket): Promise<void> {
  const left = new AbortController();
  const heartbeat = setInterval(() => send(socket, {}), HEARTBEAT_MS);
  socket.on("close", () => {
    clearInterval(heartbeat);
    left.abort();
  });
  const onProgress = throttled((progress) => send(socket, { progress }));
  for await (const call of receive<Call>(socket)) {
    try {
      send(socket, { reply: await perform(service, call, { signal: left.signal, onProgress }) });
    } catch (error) {
      if (!(error instanceof RepobriefError)) throw error;
      send(socket, { failure: failureFrom(error) });
    }
  }
}
