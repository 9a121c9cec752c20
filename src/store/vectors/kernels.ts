import { growTo, instantiate, type WasmMemory } from "../../core/wasm.js";

/** `kernels.wat` says what each does. */
interface Kernels {
  memory: WasmMemory;
  best(at: number, end: number, total: number): number;
  dot(at: number, dimensions: number): number;
  add(at: number, dimensions: number): void;
}

/** The kernels work 16 bytes at a time, and so a little past the end. */
const SLACK = 16;

let kernels: Kernels | undefined;
let bytes = new Uint8Array(0);

/** Copies `head` to the start of the kernels' memory, and `data` right after it. */
export function loadKernels(head: ArrayBufferView, data: Uint8Array): Kernels {
  kernels ??= instantiate<Kernels>("store/vectors/kernels");
  const needed = head.byteLength + data.length + SLACK;
  if (needed > bytes.length) {
    growTo(kernels.memory, needed);
    bytes = new Uint8Array(kernels.memory.buffer);
  }
  bytes.set(new Uint8Array(head.buffer, head.byteOffset, head.byteLength));
  bytes.set(data, head.byteLength);
  return kernels;
}
