import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { sep } from "node:path";
import { isMissingFile, messageOf } from "../../core/errors.js";
import { decodeText } from "../../text/decode.js";
import { MAX_FILE_BYTES } from "../file-set.js";

/** What some rules were made from that no watch covers, or that a lost event must not hide. */
export class RuleSources {
  readonly #checks = new Map<string, () => boolean>();

  get haveChanged(): boolean {
    return [...this.#checks.values()].some((isSame) => !isSame());
  }

  /** Gives a value, and remembers to look whether it still holds. */
  note<T>(key: string, look: () => T): T {
    const value = look();
    if (!this.#checks.has(key)) this.#checks.set(key, () => look() === value);
    return value;
  }

  exists(path: string): boolean {
    return this.note(`exists ${path}`, () => existsSync(path));
  }

  /** Call it before the file is read for its rules, so that a change between the two shows. */
  noteText(file: string): void {
    this.note(`text ${file}`, () => {
      try {
        return readRuleText(file);
      } catch (error) {
        return `\0${messageOf(error)}`;
      }
    });
  }
}

export function readRuleText(file: string): string {
  try {
    // Git does not follow a link named .gitignore either.
    const stat = (file.endsWith(`${sep}.gitignore`) ? lstatSync : statSync)(file, { throwIfNoEntry: false });
    if (!stat?.isFile()) return "";
    const decoded = stat.size <= MAX_FILE_BYTES ? decodeText(readFileSync(file)) : undefined;
    if (!decoded) throw new Error("not a text file of at most 10 MB");
    return decoded.text;
  } catch (error) {
    if (isMissingFile(error)) return "";
    throw error;
  }
}
