import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Subject } from "../subject.js";
import { measureRequests, type TimedClient } from "./requests.js";
import type { Result } from "./table.js";

function nextMessage(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error("The library's process ended early."));
    child.once("exit", fail).once("message", (ms: number) => {
      child.off("exit", fail);
      resolve(ms);
    });
  });
}

/** Each build's library has a process of its own, so that neither pays for the other's garbage. */
export async function* measureLibrary(subject: Subject): AsyncGenerator<Result> {
  const children = subject.builds.map(({ folder, env }) =>
    fork(new URL("library-process.ts", import.meta.url), [folder, subject.root], {
      env: { ...process.env, ...env },
    }),
  );
  const clientOf =
    (child: ChildProcess): TimedClient =>
    (kind, question) => {
      child.send({ kind, question });
      return nextMessage(child);
    };
  try {
    await Promise.all(children.map(nextMessage));
    yield* measureRequests(subject, "library", children.map(clientOf));
  } finally {
    for (const child of children.filter(({ connected }) => connected)) {
      child.disconnect();
      await once(child, "exit");
    }
  }
}
