import { lstatSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { defaultHome, defaultUserSettingsFile } from "../config/places.js";
import { codeOf } from "../core/errors.js";
import { packageFile, packageManifest } from "../core/package-files.js";
import { sha256 } from "../core/sha256.js";

/** How commands find a running server. It lies in the home folder, which only its owner can read. */
export interface ServerNote {
  roots: readonly string[];
  /** In a folder of its own, since a socket's path must be short. On Windows, a named pipe. */
  socket: string;
  setup: string;
}

/** The variables that can change an answer. */
const SETUP =
  /^(REPOBRIEF_(EMBEDDER|RERANKER|GITHUB|TEAM)|(GH|GITHUB)_(TOKEN|API_URL)$|GIT_CONFIG|XDG_CONFIG_HOME$|HOME$)/;

export const SOCKET_PREFIX = "repobrief-server-";
export const HAS_PIPES = process.platform === "win32";

export function notesFolder(): string {
  return join(defaultHome(), "servers");
}

/** A command uses only a server that would answer as it would itself: the same build, settings and models. */
export function currentSetup(): string {
  const variables = Object.entries(process.env)
    .filter(([name, value]) => value && SETUP.test(name))
    .sort();
  const build = [packageManifest().version, statSync(packageFile("dist/index.js")).mtimeMs];
  return sha256(JSON.stringify([build, defaultUserSettingsFile(), variables]));
}

/** By file. What cannot be read is no server to use, and the command then does the work itself. */
export function readNotes(): Map<string, ServerNote> {
  const folder = notesFolder();
  const files = unlessBroken(() => readdirSync(folder).map((name) => join(folder, name))) ?? [];
  const read = (file: string): [string, ServerNote][] => {
    const note: Partial<ServerNote> | undefined = unlessBroken(() => JSON.parse(readFileSync(file, "utf8")));
    const { roots, socket, setup = "" } = note ?? {};
    return Array.isArray(roots) && typeof socket === "string"
      ? [[file, { roots: roots.map(String), socket, setup }]]
      : [];
  };
  return new Map(files.flatMap(read));
}

/** Once a dead server's folder is cleaned away, another user could put one of the same name there. */
export function isOwn({ socket }: ServerNote): boolean {
  return HAS_PIPES || unlessBroken(() => lstatSync(dirname(socket)).uid) === process.getuid?.();
}

export function removeNote(file: string, { socket }: Pick<ServerNote, "socket">): void {
  unlessBroken(() => {
    rmSync(file, { force: true });
    if (HAS_PIPES || !basename(dirname(socket)).startsWith(SOCKET_PREFIX)) return;
    rmSync(socket, { force: true });
    rmdirSync(dirname(socket));
  });
}

function unlessBroken<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) !== undefined) return undefined;
    throw error;
  }
}
