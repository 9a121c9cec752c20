import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf } from "../core/errors.js";
import { sha256 } from "../core/sha256.js";

/**
 * Lets `setup --remove` restore a file exactly. Removing an entry also removes a list or a file that it leaves empty,
 * and nothing in the file says whether those existed before. A note therefore stores the few characters that the
 * removal would lose. Most files need no note.
 */
export class UndoNotes {
  /** Why a note could not be written. The set-up works without it. */
  problem: string | undefined;
  readonly #folder: string;

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, "setup");
  }

  /** Stores what a removal would lose. `bare` is what it would leave of `original`, and undefined means no file. */
  keep(file: string, original: string | undefined, bare: string | undefined): void {
    if (original === undefined || original === bare) {
      this.forget(file, bare);
      return;
    }
    const rest = bare ?? "";
    let [head, tail] = [0, 0];
    const shortest = Math.min(original.length, rest.length);
    while (head < shortest && original[head] === rest[head]) head++;
    while (head + tail < shortest && original.at(-1 - tail) === rest.at(-1 - tail)) tail++;
    this.#write(
      this.#noteFor(file, bare),
      `${head} ${tail}\n${original.slice(head, original.length - tail)}`,
    );
  }

  /** Returns the file's text from before the set-up if nothing else has changed in it since, and otherwise `bare`. */
  restore(file: string, bare: string | undefined): string | undefined {
    const note = this.#noteFor(file, bare);
    const [, head, tail, lost] =
      (existsSync(note) && /^(\d+) (\d+)\n(.*)$/s.exec(readFileSync(note, "utf8"))) || [];
    if (lost === undefined) return bare;
    const rest = bare ?? "";
    return rest.slice(0, Number(head)) + lost + rest.slice(rest.length - Number(tail));
  }

  /** Notes that the set-up made a folder. */
  keepFolder(folder: string): void {
    this.#write(this.#noteFor(folder), "");
  }

  /** Deletes the note for a file or a folder, and returns whether there was one. */
  forget(path: string, bare?: string): boolean {
    const note = this.#noteFor(path, bare);
    const wasThere = existsSync(note);
    if (wasThere) rmSync(note);
    return wasThere;
  }

  #write(note: string, text: string): void {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(note, text, { mode: 0o600 });
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      this.problem = `--remove may not restore empty lists, files and folders as they were, since no note of them could be kept: ${messageOf(error)}`;
    }
  }

  #noteFor(path: string, bare = ""): string {
    return join(this.#folder, sha256(`${path}\0${bare}`));
  }
}
