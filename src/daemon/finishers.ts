// A process that could not become the resident one may still finish an index. It has no socket, so it runs only
// while its file in the home exists. No signal is sent, since the id of a dead process may be another's by now.

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unlessSystemError } from "../core/errors.js";
import { isAlive, STOP_MS, until } from "./control.js";
import { daemonFolder, makeDaemonFolder } from "./note.js";
import { namespaceOf } from "./setup.js";

const PREFIX = "finisher.";
const CHECK_MS = 200;

/** Lets `stopFinishers` end this process, until the function that it gives is called. */
export function enrolFinisher(home: string, onStop: () => void): () => void {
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

/** Resolves once they have ended, and gives their ids. */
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
