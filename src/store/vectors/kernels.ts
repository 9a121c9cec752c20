import { readFileSync } from "node:fs";
import { packageFile } from "../../core/package-files.js";

/** The build compiles `kernels.wat` to this. */
export const KERNELS_BINARY = "dist/store/vectors/kernels.wasm";

/** `kernels.wat` says what each does. */
interface Kernels {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  best(at: number, end: number, total: number): number;
  dot(at: number, dimensions: number): number;
  add(at: number, dimensions: number): void;
}

/** Node's types leave this out. */
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernels };
};

const PAGE_BYTES = 65_536;
/** The kernels work 16 bytes at a time, and so a little past the end. */
const SLACK = 16;

let kernels: Kernels | undefined;

/** Copies `head` to the start of the kernels' memory, and `data` right after it. */
export function loadKernels(head: ArrayBufferView, data: Uint8Array): Kernels {
  kernels ??= new WebAssembly.Instance(new WebAssembly.Module(readFileSync(packageFile(KERNELS_BINARY))))
    .exports;
  const { memory } = kernels;
  const lacking = head.byteLength + data.length + SLACK - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
  const bytes = new Uint8Array(memory.buffer);
  bytes.set(new Uint8Array(head.buffer, head.byteOffset, head.byteLength));
  bytes.set(data, head.byteLength);
  return kernels;
}
