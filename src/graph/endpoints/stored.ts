import { getOrCreate } from "../../core/collections.js";
import type { Channel, Mount, Sender } from "../../core/endpoints.js";
import type { FileId } from "../../core/files.js";
import { type Lists, NO_NUMBERS } from "../file-links.js";
import type { LinkSet } from "../link-set.js";
import { hashOf } from "../names.js";
import type { Segment } from "../segment.js";

// The stored form of a file's senders and handlers, after their names are resolved. A router is named
// `path#name`, and a constant in a key is written `{@hash}`.

export interface LinkedHandler extends Sender {
  /** The file of the handling code, and the mark of its symbol or 0. */
  path: string;
  mark: number;
  routers?: string[];
  action?: string;
}

export interface LinkedMount extends Omit<Mount, "children" | "routers"> {
  children: string[];
  routers: string[];
}

/** Everything in a file that other files' senders depend on. */
export interface Declared {
  handlers: LinkedHandler[];
  mounts: LinkedMount[];
  constants: [hash: number, key: string][];
}

export interface LinkedEndpoints extends Declared {
  senders: Sender[];
}

/** The keys of these channels are paths, which are matched as patterns. */
export function hasPaths(channel: Channel): boolean {
  return channel === "url" || channel === "procedure";
}

/**
 * A path can depend on prefixes from any file, so all paths of a channel share
 * one key in the reverse indexes.
 */
export function indexKeyOf({ channel, key }: Pick<Sender, "channel" | "key">): number {
  return hashOf(hasPaths(channel) ? channel : `${channel} ${key}`);
}

export function encodeEndpoints({ senders, ...declared }: LinkedEndpoints): Lists {
  const handled = new Set([...declared.handlers, ...declared.mounts].map(indexKeyOf));
  if (declared.constants.length > 0) handled.add(indexKeyOf({ channel: "url", key: "" }));
  return {
    senders: senders.length > 0 ? packJson(senders) : NO_NUMBERS,
    sentKeys: [...new Set(senders.map(indexKeyOf))],
    handlers: handled.size > 0 ? packJson(declared) : NO_NUMBERS,
    handledKeys: [...handled],
  };
}

export function sendersIn(set: LinkSet, file: FileId): Sender[] {
  return JSON.parse(jsonOf(set.list("senders", file)) || "[]");
}

/** Segments are immutable, so decoded declarations are cached per segment, by link id. */
const decoded = new WeakMap<Segment, Map<number, Declared>>();

/** Returns the declarations of the files that handle a key, in file order. */
export function declarationsOf(set: LinkSet, indexKey: number): [path: string, declared: Declared][] {
  const files: FileId[] = [];
  set.lookUp("handledKeys", indexKey, (file) => files.push(file));
  return files
    .sort((a, b) => a - b)
    .map((file) => {
      const segment = set.segmentOf(file) as Segment;
      const known = decoded.get(segment) ?? new Map<number, Declared>();
      decoded.set(segment, known);
      const read = (): Declared => JSON.parse(jsonOf(set.list("handlers", file)));
      return [set.paths[file] as string, getOrCreate(known, set.ids[file] as number, read)];
    });
}

/** Whether two lists of handlers differ at most in their line numbers, which no sender depends on. */
export function declareAlike(a: Int32Array, b: Int32Array): boolean {
  const withoutLines = (list: Int32Array): string => jsonOf(list).replace(/"line":\d+/g, "");
  return withoutLines(a) === withoutLines(b);
}

/** Lists hold 32-bit integers, so the text is padded with spaces. */
function packJson(value: unknown): Int32Array {
  const text = Buffer.from(JSON.stringify(value));
  const packed = new Int32Array(Math.ceil(text.length / 4));
  new Uint8Array(packed.buffer).fill(32).set(text);
  return packed;
}

function jsonOf({ buffer, byteOffset, byteLength }: Int32Array): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString();
}
