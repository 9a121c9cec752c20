import { deflateRawSync, inflateRawSync, constants as zlib } from "node:zlib";
import type { Outline } from "../core/outline.js";
import type { Uses } from "../core/uses.js";
import type { Unpacked } from "./packed-json.js";

/**
 * A packed outline is the length of a text in four bytes, followed by the deflated text. The text is three
 * lines of JSON: the outline, its uses and their sites. The last two take half of the memory and are rarely
 * needed, so they are parsed lazily.
 */
const LENGTH_BYTES = 4;
const NEWLINE = 10;

export function packOutline({ uses, ...outline }: Outline): Uint8Array {
  const parts = uses ? [outline, { ...uses, sites: undefined }, uses.sites] : [outline];
  const text = Buffer.from(parts.map((part) => `${JSON.stringify(part)}\n`).join(""));
  const deflated = deflateRawSync(text, { level: 1 });
  const data = new Uint8Array(LENGTH_BYTES + deflated.length);
  new DataView(data.buffer).setUint32(0, text.length, true);
  data.set(deflated, LENGTH_BYTES);
  return data;
}

export function unpackOutline(data: Uint8Array): Unpacked<Outline> {
  const length = new DataView(data.buffer, data.byteOffset).getUint32(0, true);
  // A chunk size that fits the whole text avoids extra buffers and a copy.
  const chunkSize = Math.max(zlib.Z_MIN_CHUNK, length + 1);
  const text = inflateRawSync(data.subarray(LENGTH_BYTES), { chunkSize });
  const end = text.indexOf(NEWLINE);
  const value = new StoredOutline(JSON.parse(text.toString("utf8", 0, end)), text.toString("utf8", end + 1));
  return { value, bytes: length + end / 2 };
}

/** Parses `uses` lazily, since only linking reads it. Because it is a getter, a spread copy has no `uses`. */
class StoredOutline implements Outline {
  declare symbols: Outline["symbols"];
  declare imports: Outline["imports"];
  declare exports: Outline["exports"];
  declare chunks: Outline["chunks"];
  #uses: Uses | string;

  constructor(head: Outline, uses: string) {
    Object.assign(this, head);
    this.#uses = uses;
  }

  get uses(): Uses | undefined {
    if (typeof this.#uses !== "string") return this.#uses;
    if (this.#uses === "") return undefined;
    const [head = "", sites = ""] = this.#uses.split("\n");
    this.#uses = new StoredUses(JSON.parse(head), sites);
    return this.#uses;
  }
}

class StoredUses implements Uses {
  declare terms: Uses["terms"];
  declare types: Uses["types"];
  declare supertypes: Uses["supertypes"];
  readonly #sites: string;

  constructor(head: Uses, sites: string) {
    Object.assign(this, head);
    this.#sites = sites;
  }

  /** The sites are not cached, because they are read only when this file is linked. */
  get sites(): number[] {
    return JSON.parse(this.#sites);
  }
}
