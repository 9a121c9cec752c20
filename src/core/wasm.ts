import { readFileSync } from "node:fs";
import { getOrCreate } from "./collections.js";
import { packageFile } from "./package-files.js";

export interface WasmMemory {
  buffer: ArrayBuffer;
  grow(pages: number): void;
}

/** Node's type declarations omit `WebAssembly`. */
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

const PAGE_BYTES = 65_536;
const modules = new Map<string, object>();

/** Instantiates the module that the build compiles from `src/NAME.wat`. */
export function instantiate<Exports>(name: string): Exports {
  const compile = (): object => new WebAssembly.Module(readFileSync(packageFile(`dist/${name}.wasm`)));
  return new WebAssembly.Instance(getOrCreate(modules, name, compile)).exports as Exports;
}

export function growTo(memory: WasmMemory, bytes: number): void {
  const lacking = bytes - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
}
