import { existsSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { failureFrom } from "../core/thread.js";
import { ask, LONG_PATIENCE_MS } from "./client.js";
import { forget, kill } from "./control.js";
import { HAS_PIPES, type Note, readNote, writeNote } from "./note.js";
import { HEARTBEAT_MS, type Message, type Request, receive, send } from "./protocol.js";
import { answerAlike } from "./same-setup.js";
import { namespaceOf, type Setup } from "./setup.js";
import { listenPrivately } from "./socket.js";
import type { Supervisor } from "./supervisor.js";

export interface HostOptions {
  home: string;
  setup: Setup;
  isServer: boolean;
  supervisor: Supervisor;
  /** Ends the process, because `stop` was run or because a client needs a process with another setup. */
  onStop(): void;
}

/** Accepts this user's requests on a socket, and passes their work to the service's process. */
export class Host {
  /** When the last work ended. It is undefined while work is in progress. */
  idleSince: number | undefined = performance.now();
  readonly #server = createServer((socket) => this.#accept(socket));
  readonly #sockets = new Set<Socket>();
  #note: Note | undefined;
  #workCount = 0;
  /** Whether the last client had another setup. */
  #hasRefused = false;
  #isClosed = false;

  constructor(private readonly options: HostOptions) {}

  /** False once the home is deleted, or another process has taken over. */
  get isReachable(): boolean {
    const socket = this.#note?.socket;
    return !!socket && readNote(this.options.home)?.socket === socket && (HAS_PIPES || existsSync(socket));
  }

  /** Becomes the resident process, unless another has priority. It rejects if it cannot listen. */
  async open(): Promise<boolean> {
    const { home, isServer } = this.options;
    const other = readNote(home);
    const isOther = other && other.socket !== this.#note?.socket;
    if (isOther && !(await this.#displace(other))) return false;
    this.#server.close();
    if (this.#note) forget(home, this.#note);
    const socket = await listenPrivately(this.#server, home);
    this.#note = { pid: process.pid, socket, isServer, pidNamespace: namespaceOf("pid") };
    if (this.#isClosed) this.close();
    else writeNote(home, this.#note);
    return !this.#isClosed;
  }

  /** Stops listening. Clients that were waiting then do their work themselves. */
  close(): void {
    this.#isClosed = true;
    this.#server.close();
    if (this.#note) forget(this.options.home, this.#note);
    for (const socket of this.#sockets) socket.destroySoon();
  }

  /** `serve` replaces a process that a command started. Any process replaces one that is dead or hung. */
  async #displace(other: Note): Promise<boolean> {
    const type = this.options.isServer && !other.isServer ? "stop" : "ping";
    const answer = await ask(other, { type }, { patienceMs: LONG_PATIENCE_MS });
    if (answer === "unusable" || (typeof answer === "object" && type === "ping")) return false;
    // A silent server may only be suspended in its terminal. It takes its place back when it wakes.
    if (answer === "silent" && !other.isServer) await kill(other);
    forget(this.options.home, other);
    return true;
  }

  #accept(socket: Socket): void {
    this.#sockets.add(socket);
    socket.on("close", () => this.#sockets.delete(socket)).on("error", () => socket.destroy());
    // After a failure the client does the work itself, and reports the error if it recurs.
    receive<Request>(socket, (request) => void this.#answer(socket, request).catch(() => socket.destroy()));
  }

  async #answer(socket: Socket, request: Request): Promise<void> {
    const { supervisor, onStop } = this.options;
    if (request.type === "ping" || request.type === "stop") {
      send(socket, { reply: { workCount: this.#workCount } });
      if (request.type === "stop") onStop();
      return;
    }
    const { setup, ...work } = request;
    const refusal = this.#refusalOf(setup);
    if (refusal) {
      // The note must be gone before the client starts a successor.
      if (refusal === "retired" && this.#note) forget(this.options.home, this.#note);
      send(socket, { refusal });
      if (refusal === "retired") onStop();
      return;
    }
    const left = new AbortController();
    const done = supervisor.perform(work, {
      signal: left.signal,
      onUpdate: (update) => send(socket, update),
    });
    const beat = (): void => send(socket, supervisor.isStalled ? { refusal: "refused" } : {});
    const heartbeat = setInterval(beat, HEARTBEAT_MS);
    socket.once("close", () => left.abort());
    beat();
    this.#workCount++;
    this.idleSince = undefined;
    try {
      send(socket, { reply: (await done) ?? null });
    } catch (error) {
      send(socket, { failure: failureFrom(error) });
    } finally {
      clearInterval(heartbeat);
      if (--this.#workCount === 0) this.idleSince = performance.now();
    }
  }

  /** One command with another environment may be an exception. Two in a row mean that the environment has changed. */
  #refusalOf(theirs: Setup): Message["refusal"] {
    const { setup, isServer } = this.options;
    const hadRefused = this.#hasRefused;
    this.#hasRefused = !answerAlike(setup, theirs);
    if (!this.#hasRefused) return undefined;
    const isOutdated = theirs.build !== setup.build || (hadRefused && this.#workCount === 0);
    return isOutdated && !isServer ? "retired" : "refused";
  }
}
