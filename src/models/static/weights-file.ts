import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { ByteSource } from "../../core/blocks.js";

/** A model's file that stays open, so that rows can be read as they are needed. */
export class WeightsFile implements ByteSource {
  #descriptor: number;

  constructor(readonly name: string) {
    this.#descriptor = openSync(name, "r");
  }

  get size(): number {
    return fstatSync(this.#descriptor).size;
  }

  read(offset: number, length: number, into: Uint8Array = new Uint8Array(length)): Uint8Array {
    return into.subarray(0, readSync(this.#descriptor, into, 0, length, offset));
  }

  /** A second call does nothing, because the descriptor's number may belong to another file by then. */
  close(): void {
    if (this.#descriptor >= 0) closeSync(this.#descriptor);
    this.#descriptor = -1;
  }
}
