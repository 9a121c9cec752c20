import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { isMissingFile, messageOf } from "../../core/errors.js";
import { decodeAs, decodeText, UTF8 } from "../../text/decode.js";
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
  noteText(file: string, followsLink: boolean): void {
    this.note(`text ${file}`, () => {
      try {
        return readRuleText(file, followsLink);
      } catch (error) {
        return `\0${messageOf(error)}`;
      }
    });
  }
}

/** Empty where there is no such file. One that is not all text keeps its NUL bytes, which tell the lines that are not. */
export function readRuleText(file: string, followsLink = true): string {
  try {
    const stat = (followsLink ? statSync : lstatSync)(file, { throwIfNoEntry: false });
    if (!stat?.isFile()) return "";
    if (stat.size > MAX_FILE_BYTES) throw new Error("it is over 10 MB");
    const bytes = readFileSync(file);
    const decoded = decodeText(bytes);
    if (!decoded && !bytes.includes(0)) throw new Error("it is not text");
    return decoded?.text ?? decodeAs(bytes, UTF8);
  } catch (error) {
    if (isMissingFile(error)) return "";
    throw error;
  }
}
