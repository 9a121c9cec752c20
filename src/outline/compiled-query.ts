import { type Language, Query } from "web-tree-sitter";
import type { Runtime } from "./parser.js";

// Compiling a query takes up to a quarter of a second, in each thread. So the build compiles it, and stores the
// contents of tree-sitter's `TSQuery`: each of its arrays as a count and its bytes, and then its last field.

/** An array in C is an address, a count and a capacity. */
const ARRAY_BYTES = 12;
/** For each array of a `TSQuery`, the size of an item. The items of the nested one are arrays of bytes. */
const ITEM_BYTES = [1, 8, 1, 8, "nested", 20, 6, 8, 28, 8, 2, 1, 2] as const;
/** The arrays are followed by the language's address, and by a count. */
const LANGUAGE_AT = ITEM_BYTES.length * ARRAY_BYTES;
const COUNT_AT = LANGUAGE_AT + 4;

type Item = (typeof ITEM_BYTES)[number];

/** Gives what `loadQuery` takes. */
export function compileQuery(runtime: Runtime, language: Language, source: string): Buffer {
  const { 0: address } = new Query(language, source) as Query & { 0: number };
  const memory = Buffer.from(runtime.HEAP32.buffer);
  const partsOf = (array: number, item: Item): Buffer[] => {
    const [start, count] = [memory.readUInt32LE(array), memory.readUInt32LE(array + 4)];
    const items =
      item === "nested"
        ? Array.from({ length: count }, (_, at) => partsOf(start + at * ARRAY_BYTES, 1)).flat()
        : [memory.subarray(start, start + count * item)];
    return [memory.subarray(array + 4, array + 8), ...items];
  };
  const arrays = ITEM_BYTES.flatMap((item, at) => partsOf(address + at * ARRAY_BYTES, item));
  return Buffer.concat([...arrays, memory.subarray(address + COUNT_AT, address + COUNT_AT + 2)]);
}

export function loadQuery(runtime: Runtime, language: Language, compiled: Buffer): Query {
  const compile = runtime._ts_query_new;
  // The constructor has no other way in, and it goes on to read the captures and predicates.
  runtime._ts_query_new = (languageAddress): number => restore(runtime, languageAddress, compiled);
  try {
    return new Query(language, "");
  } finally {
    runtime._ts_query_new = compile;
  }
}

function restore(runtime: Runtime, languageAddress: number, compiled: Buffer): number {
  let offset = 0;
  const copy = (address: number, length: number): void => {
    new Uint8Array(runtime.HEAP32.buffer).set(compiled.subarray(offset, offset + length), address);
    offset += length;
  };
  const restoreArray = (array: number, item: Item): void => {
    const count = compiled.readUInt32LE(offset);
    offset += 4;
    const start = runtime._malloc(count * (item === "nested" ? ARRAY_BYTES : item));
    runtime.HEAP32.set([start, count, count], array >>> 2);
    if (item !== "nested") copy(start, count * item);
    else for (let at = 0; at < count; at++) restoreArray(start + at * ARRAY_BYTES, 1);
  };
  const address = runtime._malloc(COUNT_AT + 4);
  for (const [at, item] of ITEM_BYTES.entries()) restoreArray(address + at * ARRAY_BYTES, item);
  runtime.HEAP32[(address + LANGUAGE_AT) >>> 2] = languageAddress;
  copy(address + COUNT_AT, 2);
  return address;
}
