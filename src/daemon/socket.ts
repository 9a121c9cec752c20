import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmdirSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { unlessSystemError } from "../core/errors.js";
import { daemonFolder, HAS_PIPES, makeDaemonFolder } from "./note.js";

const PREFIX = "repobrief-socket-";
/** macOS allows 103 bytes, and Node silently truncates a longer path. */
const MAX_PATH_BYTES = 100;

/** Listens at a new path that only this user can reach, and returns that path. */
export async function listenPrivately(server: Server, home: string): Promise<string> {
  const name = `${randomBytes(HAS_PIPES ? 16 : 4).toString("hex")}.sock`;
  const listen = async (path: string): Promise<string> => {
    await once(server.listen(path), "listening");
    return path;
  };
  // By default only a pipe's owner and the administrators can write to it.
  if (HAS_PIPES) return listen(`\\\\.\\pipe\\${PREFIX}${name}`);
  const fits = (folder: string): boolean => Buffer.byteLength(join(folder, name)) <= MAX_PATH_BYTES;
  const listenBelow = async (parent: string): Promise<string> => {
    const path = join(mkdtempSync(join(parent, PREFIX)), name);
    return listen(path).catch((error: unknown) => {
      removeSocket(path);
      throw error;
    });
  };
  const listenInTemporaryFolder = (): Promise<string> =>
    isAbsolute(tmpdir()) && fits(join(tmpdir(), `${PREFIX}XXXXXX`))
      ? listenBelow(tmpdir()).catch(() => listenBelow("/tmp"))
      : listenBelow("/tmp");
  makeDaemonFolder(home);
  chmodSync(daemonFolder(home), 0o700);
  if (!fits(daemonFolder(home))) return listenInTemporaryFolder();
  // Some network and shared file systems cannot hold a socket.
  return listen(join(daemonFolder(home), name)).catch(listenInTemporaryFolder);
}

/** Removes a socket, and the temporary folder that was made for it. */
export function removeSocket(path: string): void {
  if (HAS_PIPES || !path.endsWith(".sock")) return;
  unlessSystemError(() => {
    rmSync(path, { force: true });
    if (basename(dirname(path)).startsWith(PREFIX)) rmdirSync(dirname(path));
  });
}
