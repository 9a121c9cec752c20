import type { BlockFile, BlockWriter } from "./blocks.js";
import { hash32 } from "./hash.js";

/** A stored list of strings with a hash table. Opening the table does not allocate a string per entry. */
export class StringTable {
  readonly length: number;
  readonly #text: string;
  /** The offset of each string in the text, followed by the end of the last string. */
  readonly #starts: Int32Array;
  /** The hash table uses open addressing. A slot holds a string's index plus 1, or 0 if it is empty. */
  readonly #slots: Int32Array;

  constructor(file: BlockFile, name: string) {
    const { buffer, byteOffset, length } = file.readOnce(`${name} text`);
    this.#text = Buffer.from(buffer, byteOffset, length).toString(
      file.has(`${name} is wide`) ? "utf16le" : "latin1",
    );
    this.#starts = file.int32(`${name} starts`);
    this.#slots = file.int32(`${name} slots`);
    this.length = this.#starts.length - 1;
  }

  /** Writes a table. If a string occurs twice, `indexOf` finds the first occurrence. */
  static write(writer: BlockWriter, name: string, strings: readonly string[]): void {
    const starts = new Int32Array(strings.length + 1);
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * strings.length + 1)));
    const mask = slots.length - 1;
    for (let index = 0; index < strings.length; index++) {
      const string = strings[index] as string;
      starts[index + 1] = (starts[index] as number) + string.length;
      let slot = hash32(string) & mask;
      while (slots[slot] && strings[(slots[slot] as number) - 1] !== string) slot = (slot + 1) & mask;
      slots[slot] ||= index + 1;
    }
    // Both encodings become a string by a plain copy, which UTF-8 does not.
    const text = strings.join("");
    const isWide = /[\u0100-\uffff]/.test(text);
    if (isWide) writer.add(`${name} is wide`, "");
    writer.add(`${name} text`, Buffer.from(text, isWide ? "utf16le" : "latin1"));
    writer.add(`${name} starts`, starts);
    writer.add(`${name} slots`, slots);
  }

  at(index: number): string {
    return this.#text.slice(this.#starts[index], this.#starts[index + 1]);
  }

  /** Returns -1 if the string is not in the table. */
  indexOf(string: string): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = hash32(string) & mask;
    while (slots[slot] && this.at((slots[slot] as number) - 1) !== string) slot = (slot + 1) & mask;
    return (slots[slot] as number) - 1;
  }
}
