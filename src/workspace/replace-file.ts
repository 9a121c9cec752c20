import { chmodSync, chownSync, existsSync, lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { codeOf } from "../core/errors.js";

/**
 * Replaces a file through a temporary file, so that a kill or a full disk keeps the old
 * content. `mode` is for a new file.
 */
export function replaceFile(file: string, text: string, mode?: number): void {
  const old = lstatSync(file, { throwIfNoEntry: false });
  // A link, a pipe, a device or a read-only file must not be replaced, so it is written in place.
  if (!old || (old.isFile() && old.nlink === 1 && old.mode & 0o200)) {
    const draft = `${file}.${process.pid}.part`;
    try {
      writeFileSync(draft, text, { mode: old?.mode ?? mode, flag: "wx" });
      if (old) {
        // The new file would otherwise belong to the writer, and lose the permissions that the umask denies.
        chownSync(draft, old.uid, old.gid);
        chmodSync(draft, old.mode);
      }
      renameSync(draft, file);
      return;
    } catch (error) {
      if (existsSync(draft)) rmSync(draft);
      // After any other failure the file itself may still be writable. If it is not,
      // the write below reports that.
      if (codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT") throw error;
    }
  }
  writeFileSync(file, text, { mode });
}
