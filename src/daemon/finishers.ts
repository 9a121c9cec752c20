// A finisher is a process that could not become the resident one, but still completes an index. It has no socket, so it
// is stopped by deleting its file in the home. A signal would be unsafe, since a dead process's id may have been
// reused.

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unlessSystemError } from "../core/errors.js";
import { isAlive, STOP_MS, until } from "./control.js";
import { daemonFolder, makeDaemonFolder } from "./note.js";
import { namespaceOf } from "./setup.js";

const PREFIX = "finisher.";
const CHECK_MS = 200;

/** Registers this process so that `stopFinishers` can end it. Returns a function that unregisters it. */
export function registerFinisher(home: string, onStop: () => void): () => void {
  const file = join(daemonFolder(home), PREFIX + process.pid);
  const isWritten = unlessSystemError(() => {
    makeDaemonFolder(home);
    writeFileSync(file, namespaceOf("pid"), { mode: 0o600 });
    return true;
  });
  const timer = setInterval(() => isWritten && !existsSync(file) && onStop(), CHECK_MS);
  return () => {
    clearInterval(timer);
    unlessSystemError(() => rmSync(file));
  };
}

/** Stops all finishers, waits for them to end, and returns their process ids. */
export async function stopFinishers(home: string): Promise<number[]> {
  const names = unlessSystemError(() => readdirSync(daemonFolder(home))) ?? [];
  const finishers = names
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => {
      const file = join(daemonFolder(home), name);
      const pidNamespace = unlessSystemError(() => readFileSync(file, "utf8")) ?? "";
      rmSync(file, { force: true });
      return { pid: Number(name.slice(PREFIX.length)), pidNamespace };
    })
    .filter(isAlive);
  await until(() => !finishers.some(isAlive), STOP_MS);
  return finishers.map(({ pid }) => pid);
}
