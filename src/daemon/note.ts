import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessSystemError } from "../core/errors.js";

/**
 * The file that tells commands where the resident process listens. Its format is the same in every build, so that any
 * build can stop any other.
 */
export interface Note {
  pid: number;
  /** On Windows, a named pipe. */
  socket: string;
  /** Whether the process is `serve`, which no command replaces. */
  isServer: boolean;
  /** The Linux namespace in which `pid` is valid. */
  pidNamespace: string;
}

export const HAS_PIPES = process.platform === "win32";

/** Holds the note and, if its path is short enough, the socket. Only its owner can enter it. */
export function daemonFolder(home: string): string {
  return join(home, "daemon");
}

export function makeDaemonFolder(home: string): void {
  mkdirSync(daemonFolder(home), { recursive: true, mode: 0o700 });
}

function noteFile(home: string): string {
  return join(daemonFolder(home), "note.json");
}

/** A note that is missing or damaged names no process, and the next resident process replaces it. */
export function readNote(home: string): Note | undefined {
  const note = parseNote(unlessSystemError(() => readFileSync(noteFile(home), "utf8")) ?? "{}");
  const isWhole = typeof note?.socket === "string" && Number.isInteger(note.pid) && Number(note.pid) > 0;
  return isWhole ? (note as Note) : undefined;
}

function parseNote(text: string): Partial<Note> | undefined {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function writeNote(home: string, note: Note): void {
  const draft = `${noteFile(home)}.${note.pid}`;
  makeDaemonFolder(home);
  writeFileSync(draft, JSON.stringify(note), { mode: 0o600 });
  renameSync(draft, noteFile(home));
}

/** Removes this note, unless a successor has already replaced it. */
export function removeNote(home: string, { socket }: Note): void {
  if (readNote(home)?.socket === socket) unlessSystemError(() => rmSync(noteFile(home)));
}

/** Checks that the socket is this user's. After a crash, another user could listen at its path in a shared folder. */
export function isOwnSocket({ socket, pid }: Note): boolean {
  if (HAS_PIPES) return unlessSystemError(() => process.kill(pid, 0)) === true;
  return unlessSystemError(() => lstatSync(dirname(socket)).uid) === process.getuid?.();
}
