import { readFileSync } from "node:fs";
import { packageFile } from "../../core/package-files.js";
import { rotate, SKETCH_BITS, SKETCH_BYTES } from "./sketch.js";

/** The build compiles `scan.wat` to this. */
export const SCAN_BINARY = "dist/store/vectors/scan.wasm";

/** Some sketches that lie together. */
export interface SketchRun {
  slab: Uint8Array;
  start: number;
  chunks: number;
}

interface Scanner {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  best(start: number, end: number, total: number): number;
}

/** Node's types leave this out. */
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object) => { exports: Scanner };
};

const SIZE_BITS = 3;
const QUERY_BYTES = (1 + SIZE_BITS) * SKETCH_BYTES;
/** In standard deviations. Seven of these cover all but the rarest values. */
const SIZE_STEP = 0.38;
const PAGE_BYTES = 65_536;

let scanner: Scanner | undefined;

/** Scores that order the runs about as their best cosines with the query would. Quickest with each slab's runs together. */
export function scoreRuns(runs: readonly SketchRun[], query: Float32Array): Float32Array {
  scanner ??= loadScanner();
  const { memory, best } = scanner;
  const { planes, total } = quantise(query);
  new Uint8Array(memory.buffer).set(planes);
  const scores = new Float32Array(runs.length);
  let loaded: Uint8Array | undefined;
  for (let at = 0; at < runs.length; at++) {
    const { slab, start, chunks } = runs[at] as SketchRun;
    if (slab !== loaded) {
      const lacking = QUERY_BYTES + slab.length - memory.buffer.byteLength;
      if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
      new Uint8Array(memory.buffer).set(slab, QUERY_BYTES);
      loaded = slab;
    }
    const from = QUERY_BYTES + start;
    scores[at] = chunks > 0 ? best(from, from + chunks * SKETCH_BYTES, total) : Number.NEGATIVE_INFINITY;
  }
  return scores;
}

function loadScanner(): Scanner {
  return new WebAssembly.Instance(new WebAssembly.Module(readFileSync(packageFile(SCAN_BINARY)))).exports;
}

/** The query as `scan.wat` wants it. */
function quantise(query: Float32Array): { planes: Uint8Array; total: number } {
  const values = rotate(query).subarray(0, SKETCH_BITS);
  const step = (SIZE_STEP * Math.hypot(...values)) / Math.sqrt(SKETCH_BITS);
  const planes = new Uint8Array(QUERY_BYTES);
  let total = 0;
  for (const [at, value] of values.entries()) {
    const size = Math.min(2 ** SIZE_BITS - 1, Math.round(Math.abs(value) / step));
    total += size;
    for (const [row, bit] of [Number(value > 0), size >> 2, (size >> 1) & 1, size & 1].entries()) {
      const byte = row * SKETCH_BYTES + (at >> 3);
      planes[byte] = (planes[byte] as number) | (bit << (at & 7));
    }
  }
  return { planes, total };
}
