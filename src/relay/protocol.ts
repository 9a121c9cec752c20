import type { Socket } from "node:net";
import type { Progress } from "../core/run.js";
import type { Failure } from "../core/thread.js";
import type { Call } from "../service/callable.js";

// Both ends are the same build, so none of this is a stable interface. A connection carries one call.

/** An empty one says that the server is still there. */
export interface Message {
  progress?: Progress;
  reply?: unknown;
  failure?: Failure;
}

export const HEARTBEAT_MS = 1000;
const PROGRESS_MS = 50;

/** Passes on the start of each stage, and then as much as a progress bar can show. */
export function throttled(tell: (progress: Progress) => void): (progress: Progress) => void {
  let last = { stage: "", time: 0 };
  return (progress) => {
    if (progress.stage === last.stage && performance.now() - last.time < PROGRESS_MS) return;
    last = { stage: progress.stage, time: performance.now() };
    tell(progress);
  };
}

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
