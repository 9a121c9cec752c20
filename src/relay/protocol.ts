import type { Socket } from "node:net";
import type { ErrorCode } from "../core/errors.js";
import type { Progress } from "../core/run.js";

// Both ends are the same build, so none of this is a stable interface. A connection carries one call.

/** The calls that choose files, and so could be swayed by an editor's working set. */
export const SCOPED = [
  "generateContext",
  "search",
  "grep",
  "getFileMap",
  "getCodeMap",
  "getReferences",
  "explainPath",
  "getChanges",
] as const;
export const RELAYED = [...SCOPED, "index", "clear", "getQueries", "getStatus"] as const;

export type Relayed = (typeof RELAYED)[number];

export interface Call {
  method: Relayed;
  workspace: string;
  /** Absent for `getStatus`. */
  request?: object;
}

/** An empty one says that the server is still there. */
export interface Message {
  progress?: Progress;
  reply?: unknown;
  error?: { code: ErrorCode; message: string; hint: string };
}

export const HEARTBEAT_MS = 1000;

export function send(socket: Socket, value: Call | Message): void {
  if (socket.writable) socket.write(`${JSON.stringify(value)}\n`);
}

/** A line that the connection's end has cut short is not given. */
export async function* receive<T>(socket: Socket): AsyncGenerator<T> {
  let pieces: string[] = [];
  for await (const chunk of socket.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
    const [first = "", ...later] = (chunk as string).split("\n");
    pieces.push(first);
    for (const piece of later) {
      yield JSON.parse(pieces.join(""));
      pieces = [piece];
    }
  }
}
