import { RepobriefError } from "../../core/errors.js";
import { packageFile } from "../../core/package-files.js";
import type { Run } from "../../core/run.js";
import { Thread, ThreadLostError } from "../../core/thread.js";
import { causeOf, type ModelFiles, unusable } from "../files/model-files.js";
import { ModelError } from "../model.js";
import { differenceFromBert } from "./bert-graph.js";
import { guardExit } from "./exit-guard.js";
import type { InferenceJob, InferenceReply, Result } from "./inference.js";
import type { ModelConfig } from "./model-config.js";
import type { Sequence } from "./sequences.js";

const ONNX_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
const SAFETENSORS_FILE = "model.safetensors";

export interface Weights extends Pick<InferenceJob, "path" | "bert"> {
  file: string;
}

export async function findWeights(files: ModelFiles, config: ModelConfig, run: Run): Promise<Weights> {
  for (const file of ONNX_FILES) {
    const path = await files.find(file, run);
    if (path !== undefined) return { file, path, bert: undefined };
  }
  // This is checked first, so that weights that cannot be used are not downloaded.
  const difference = differenceFromBert(config);
  if (difference) throw unusable(files, `it has no ONNX weights, and ${difference}`);
  const path = await files.find(SAFETENSORS_FILE, run);
  if (path === undefined) throw unusable(files, `it has neither ONNX weights nor ${SAFETENSORS_FILE}`);
  return { file: SAFETENSORS_FILE, path, bert: config };
}

/**
 * Runs a model in its own thread. It takes one sequence at a time, because a quantised model scales a whole batch
 * together, which would make each result depend on the rest of its batch.
 */
export class Network {
  readonly #thread = new Thread<InferenceJob, InferenceReply>(
    packageFile("dist/models/neural/inference-thread.js"),
  );
  #lastJob: Promise<unknown> | undefined;
  #isClosed = false;

  constructor(
    private readonly files: ModelFiles,
    private readonly weights: Weights,
    private readonly result: Result,
  ) {}

  /** Runs a sample, so that a model that cannot work fails now rather than in the middle of a search. */
  async start(sample: Sequence, run: Run): Promise<void> {
    guardExit();
    try {
      await this.infer(sample, run);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async infer(sequence: Sequence, run: Run): Promise<Float32Array> {
    run.signal?.throwIfAborted();
    if (this.#isClosed) throw new ModelError(`The model ${this.files.name} was closed.`, "Load it again.");
    const { path, bert } = this.weights;
    const job = this.#thread.run({ path, bert, result: this.result, sequence });
    this.#lastJob = job;
    const { values, warning } = await job.catch((error: unknown) => {
      throw this.#explain(error);
    });
    if (warning) run.warn(warning);
    return values;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // Ending a thread that is inside the native runtime aborts the process. A failure goes to the job's caller.
    await Promise.allSettled([this.#lastJob]);
    await this.#thread.stop();
  }

  #explain(error: unknown): ModelError {
    if (error instanceof RepobriefError) return new ModelError(error.message, error.hint, { cause: error });
    const cause = causeOf(error);
    if (!(error instanceof ThreadLostError))
      return unusable(this.files, `${this.weights.file} cannot be run (${cause})`);
    const hint = "Try again. If memory is short, choose a smaller model.";
    return new ModelError(`The thread that runs the model ${this.files.name} ${cause}.`, hint, {
      cause: error,
    });
  }
}
