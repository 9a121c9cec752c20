import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { codeOf, messageOf } from "../../core/errors.js";
import { packageFile } from "../../core/package-files.js";
import { ModelError } from "../model.js";
import { nativeCall } from "./exit-guard.js";
import type { Sequence } from "./sequences.js";

export interface Output {
  dims: readonly number[];
  data: unknown;
}

export interface Session {
  run(sequence: Sequence): Promise<Record<string, Output>>;
  warning?: string;
}

/** The part of ONNX Runtime that we use, which is the same in its native and WebAssembly builds. */
interface Runtime {
  env: { logLevel: string; wasm: { numThreads: number; wasmBinary: Uint8Array } };
  Tensor: new (type: "int64", data: BigInt64Array, dims: number[]) => unknown;
  InferenceSession: {
    create(
      model: Uint8Array,
      options: object,
    ): Promise<{ inputNames: string[]; run(inputs: object): Promise<Record<string, Output>> }>;
  };
}

export const WEB_RUNTIME = {
  folder: "dist/onnx",
  api: "ort.node.min.mjs",
  loader: "ort-wasm-simd-threaded.mjs",
  binary: "ort-wasm-simd-threaded.wasm",
};

const NATIVE = "onnxruntime-node";
const THREADS = Math.min(availableParallelism(), 4);
// The runtime would otherwise print the errors that it also throws, into the command's output.
const FATAL_ONLY = 4;

const require = createRequire(import.meta.url);

/** Runs the model natively if the user has installed that runtime, and otherwise in WebAssembly. */
export async function openSession(model: Uint8Array): Promise<Session> {
  let warning: string | undefined;
  try {
    if (isInstalled(NATIVE)) {
      const session = await nativeCall(() => sessionOf(require(NATIVE), model));
      return { run: (sequence) => nativeCall(() => session.run(sequence)) };
    }
  } catch (error) {
    const [cause] = messageOf(error).split("\n");
    warning = `${NATIVE} failed to load (${cause}), so models run more slowly, in WebAssembly. Reinstall or remove it.`;
  }
  return { ...(await sessionOf(await webRuntime(), model)), warning };
}

function isInstalled(name: string): boolean {
  try {
    require.resolve(name);
    return true;
  } catch (error) {
    if (codeOf(error) === "MODULE_NOT_FOUND") return false;
    throw error;
  }
}

async function webRuntime(): Promise<Runtime> {
  const { folder, api, binary } = WEB_RUNTIME;
  try {
    const runtime: Runtime = await import(pathToFileURL(packageFile(`${folder}/${api}`)).href);
    runtime.env.logLevel = "fatal";
    runtime.env.wasm.numThreads = THREADS;
    runtime.env.wasm.wasmBinary = gunzipSync(await readFile(packageFile(`${folder}/${binary}.gz`)));
    return runtime;
  } catch (error) {
    const message = `The runtime for local models cannot be loaded: ${messageOf(error)}.`;
    throw new ModelError(message, "Reinstall repobrief.", { cause: error });
  }
}

async function sessionOf(runtime: Runtime, model: Uint8Array): Promise<Session> {
  const options = { intraOpNumThreads: THREADS, logSeverityLevel: FATAL_ONLY };
  const session = await runtime.InferenceSession.create(model, options);
  return {
    run({ ids, types }): Promise<Record<string, Output>> {
      const known = { input_ids: ids, token_type_ids: types, attention_mask: ids.map(() => 1) };
      const inputs = Object.entries(known)
        .filter(([name]) => session.inputNames.includes(name))
        .map(([name, row]) => [
          name,
          new runtime.Tensor("int64", BigInt64Array.from(row, BigInt), [1, row.length]),
        ]);
      return session.run(Object.fromEntries(inputs));
    },
  };
}
