import { deflateRawSync, inflateRawSync } from "node:zlib";
import { codeOf } from "../core/errors.js";

export function packJson(value: unknown): Uint8Array {
  // A copy, because the result is a view of a far larger buffer, all of which would cross threads.
  return new Uint8Array(deflateRawSync(JSON.stringify(value), { level: 1 }));
}

export interface Unpacked<T> {
  value: T;
  /** About what it takes in memory. */
  bytes: number;
}

export function unpackJson<T>(data: Uint8Array): Unpacked<T> {
  const json = inflateRawSync(data).toString();
  return { value: JSON.parse(json) as T, bytes: json.length * 2 };
}

/** Undefined if the bytes are not what was packed, which SQLite cannot tell. What is cached can be made again. */
export function unlessDamaged<T>(unpack: (data: Uint8Array) => T, data: Uint8Array): T | undefined {
  try {
    return unpack(data);
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError || codeOf(error)?.startsWith("Z_"))
      return undefined;
    throw error;
  }
}
