import { isUtf8 } from "node:buffer";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { resolveLinks } from "../config/real-path.js";
import { codeOf } from "../core/errors.js";
import { toWorkspacePath } from "../core/paths.js";
import { replaceFile } from "../workspace/replace-file.js";
import { UneditableError } from "./config-format.js";

export const BOM = "\ufeff";
/** A longer chain of links is taken for a loop, which reading the file then reports. */
const MAX_LINKS = 8;

export function isFileError(error: unknown): boolean {
  return error instanceof UneditableError || codeOf(error) !== undefined;
}

/** Returns undefined if a file cannot be read. That problem is reported only if the file has to be edited. */
export function unlessFileError<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!isFileError(error)) throw error;
    return undefined;
  }
}

/** Reads a file that is only consulted, without its byte-order mark. An unreadable file counts as empty. */
export function readOrEmpty(path: string, root: string | undefined): string {
  return unlessFileError(() => readText(realFile(path, root)))?.replace(BOM, "") ?? "";
}

/** Resolves a path's links. Unlike `resolveLinks`, it also follows a link whose target does not exist yet. */
export function followLinks(path: string, hopsLeft = MAX_LINKS): string {
  if (existsSync(path) || dirname(path) === path) return resolveLinks(path);
  const file = join(followLinks(dirname(path), hopsLeft), basename(path));
  if (hopsLeft === 0 || !unlessFileError(() => lstatSync(file).isSymbolicLink())) return file;
  return followLinks(resolve(dirname(file), readlinkSync(file)), hopsLeft - 1);
}

/** Resolves a file's links. A project's links are not trusted, so they must stay inside `root`. */
export function realFile(path: string, root: string | undefined): string {
  const file = followLinks(path);
  if (root === undefined) return file;
  const inside = toWorkspacePath(root, file);
  if (inside === undefined) throw new UneditableError("a link leads from it out of the workspace");
  if (/(^|\/)\.git(\/|$)/i.test(inside))
    throw new UneditableError("a link leads from it into git's own folder");
  return file;
}

/** Reads a file, including any byte-order mark. Returns undefined for a missing file. */
export function readText(file: string): string | undefined {
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat) return undefined;
  if (!stat.isFile()) throw new UneditableError("it is not a file");
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UneditableError("it is not UTF-8 text");
  return bytes.toString();
}

/** Writes a file, and returns the folders that had to be created for it. */
export function writeText(file: string, text: string, isPrivate: boolean): string[] {
  const made: string[] = [];
  for (
    let folder = dirname(file);
    !existsSync(folder) && folder !== dirname(folder);
    folder = dirname(folder)
  )
    made.push(folder);
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, text, isPrivate ? 0o600 : undefined);
  return made;
}

/** Deletes a file, and then each parent folder that is left empty and that `mayDelete` allows. */
export function deleteFile(file: string, mayDelete: (folder: string) => boolean): void {
  rmSync(file);
  for (
    let folder = dirname(file);
    readdirSync(folder).length === 0 && mayDelete(folder);
    folder = dirname(folder)
  )
    rmdirSync(folder);
}
