import { deflateRawSync, inflateRawSync } from "node:zlib";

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
