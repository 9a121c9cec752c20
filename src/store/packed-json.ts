import { deflateRawSync, inflateRawSync } from "node:zlib";

export function packJson(value: unknown): Uint8Array {
  // The result is copied because it is a view of a much larger buffer, all of which
  // would be posted between threads.
  return new Uint8Array(deflateRawSync(JSON.stringify(value), { level: 1 }));
}

export interface Unpacked<T> {
  value: T;
  /** The value's approximate size in memory. */
  bytes: number;
}

export function unpackJson<T>(data: Uint8Array): Unpacked<T> {
  const json = inflateRawSync(data).toString();
  return { value: JSON.parse(json) as T, bytes: json.length * 2 };
}
