import { connect } from "node:net";
import { codeOf } from "../core/errors.js";
import { isOwnSocket, type Note } from "./note.js";
import { HEARTBEAT_MS, type Message, type Request, receive, send, type Update } from "./protocol.js";

/**
 * Why no resident process has answered: none runs, it does not respond, or it is of no use to this client,
 * because its setup differs or sockets are forbidden.
 */
export type Absence = "none" | "silent" | "unusable";

export type Answer = Pick<Message, "reply" | "failure">;

export interface AskOptions {
  onUpdate?(update: Update): void;
  signal?: AbortSignal;
  /** How long to wait for the first sign of life. */
  patienceMs?: number;
}

/** The thread that accepts requests does nothing else, so it greets a client well within this. */
const GREETING_MS = 100;
const SILENCE_MS = 5 * HEARTBEAT_MS;
/** A longer wait, for callers that would kill a silent process and so must be sure. */
export const LONG_PATIENCE_MS = 2000;

/** Sends one request to the process that a note names. It rejects only when the signal aborts. */
export function ask(
  note: Note | undefined,
  request: Request,
  { onUpdate, signal, patienceMs = GREETING_MS }: AskOptions = {},
): Promise<Answer | Absence> {
  if (!note || !isOwnSocket(note)) return Promise.resolve("none");
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const socket = connect(note.socket);
    let timer: NodeJS.Timeout | undefined;
    const end = (outcome: Answer | Absence): void => {
      resolve(outcome);
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      socket.destroy();
    };
    const abort = (): void => {
      reject(signal?.reason);
      end("none");
    };
    const waitFor = (ms: number): void => {
      clearTimeout(timer);
      // If this process was the one that stalled, a message is already waiting. `setImmediate` lets it in first.
      const started = setTimeout(() => setImmediate(() => timer === started && end("silent")), ms);
      timer = started;
    };
    socket.on("error", (error) => end(absenceFor(codeOf(error)))).on("close", () => end("none"));
    send(socket, request);
    signal?.addEventListener("abort", abort);
    waitFor(patienceMs);
    receive<Message>(socket, (message) => {
      if (message.refusal) return end(message.refusal === "retired" ? "none" : "unusable");
      if (message.failure?.code === "service_closed") return end("none");
      if (message.failure || message.reply !== undefined) return end(message);
      waitFor(Math.max(patienceMs, SILENCE_MS));
      onUpdate?.(message);
    });
  });
}

function absenceFor(code: string | undefined): Absence {
  // A stopped process accepts no connections, and so its backlog fills.
  if (code === "EAGAIN") return "silent";
  return /^(ENOENT|ECONNREFUSED|ECONNRESET|EPIPE|ENOTSOCK|ENOTDIR)$/.test(code ?? "") ? "none" : "unusable";
}
