import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { RepobriefError, unlessSystemError } from "../core/errors.js";
import { ask, LONG_PATIENCE_MS } from "./client.js";
import { daemonFolder, makeDaemonFolder, type Note, readNote, removeNote } from "./note.js";
import { namespaceOf } from "./setup.js";
import { removeSocket } from "./socket.js";

export interface ResidentProcess {
  pid: number;
  /** Whether the process was started by `serve`. */
  isServer: boolean;
}

/** A failed start leaves its claim file behind, so the next attempt waits this long. */
const CLAIM_MS = 15_000;
/** `serve` gives its requests four seconds to end. */
export const STOP_MS = 8000;

function claimFile(home: string): string {
  return join(daemonFolder(home), "starting");
}

/** Claims the right to start the resident process. Of several concurrent commands, only one gets it. */
export function claimStart(home: string): boolean {
  const claim = (): true => {
    makeDaemonFolder(home);
    const earlier = statSync(claimFile(home), { throwIfNoEntry: false });
    if (earlier && !isFresh(earlier.mtimeMs)) rmSync(claimFile(home));
    writeFileSync(claimFile(home), "", { flag: "wx", mode: 0o600 });
    return true;
  };
  return unlessSystemError(claim) ?? false;
}

export function releaseClaim(home: string): void {
  unlessSystemError(() => rmSync(claimFile(home)));
}

function isFresh(claimedAt: number): boolean {
  return Math.abs(Date.now() - claimedAt) < CLAIM_MS;
}

/** Marks a start as failed. The claim remains so that commands do not retry, but none waits for it any more. */
export function markClaimFailed(home: string): void {
  unlessSystemError(() => writeFileSync(claimFile(home), "failed"));
}

/** Waits for a process that is starting. */
export async function awaitStart(home: string): Promise<void> {
  const isStarting = (): boolean => {
    const claim = unlessSystemError(() => statSync(claimFile(home)));
    return claim?.size === 0 && isFresh(claim.mtimeMs);
  };
  await until(() => !isStarting(), CLAIM_MS);
}

export async function findResident(
  home: string,
): Promise<(ResidentProcess & { isResponding: boolean }) | undefined> {
  const note = readNote(home);
  const answer = await ask(note, { type: "ping" });
  if (!note || answer === "none" || answer === "unusable") return undefined;
  return { pid: note.pid, isServer: note.isServer, isResponding: answer !== "silent" };
}

/** Stops the resident process and waits for it to end. Returns the process, if there was one. */
export async function stopResident(home: string): Promise<ResidentProcess | undefined> {
  await awaitStart(home);
  const note = readNote(home);
  if (!note) return undefined;
  const answer = await ask(note, { type: "stop" }, { patienceMs: LONG_PATIENCE_MS });
  if (answer === "unusable") {
    const hint = `Run it outside the sandbox, or end process ${note.pid} yourself.`;
    throw new RepobriefError("listen_failed", "The resident process cannot be reached from here.", hint);
  }
  const hasEnded = answer === "none" || (answer !== "silent" && (await until(() => !isAlive(note), STOP_MS)));
  if (!hasEnded) await kill(note);
  forget(home, note);
  return answer === "none" ? undefined : { pid: note.pid, isServer: note.isServer };
}

/**
 * Kills a process. Call it only right after its socket accepted a connection, which proves that its id has not been
 * reused.
 */
export async function kill(note: Note): Promise<void> {
  if (isAlive(note)) unlessSystemError(() => process.kill(note.pid, "SIGKILL"));
  await until(() => !isAlive(note), LONG_PATIENCE_MS);
}

/** Removes what a process has left behind. */
export function forget(home: string, note: Note): void {
  removeNote(home, note);
  removeSocket(note.socket);
}

export function isAlive({ pid, pidNamespace }: Pick<Note, "pid" | "pidNamespace">): boolean {
  if (pidNamespace !== namespaceOf("pid") || !unlessSystemError(() => process.kill(pid, 0))) return false;
  // In a container without an init process, an orphan that has ended stays a zombie.
  return !/\) Z /.test(unlessSystemError(() => readFileSync(`/proc/${pid}/stat`, "latin1")) ?? "");
}

export async function until(condition: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!condition()) {
    if (performance.now() > deadline) return false;
    await setTimeout(10);
  }
  return true;
}
