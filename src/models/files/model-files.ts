import { readFile } from "node:fs/promises";
import * as z from "zod";
import { messageOf } from "../../core/errors.js";
import type { Run } from "../../core/run.js";
import { shorten } from "../../text/lines.js";
import { ModelError } from "../model.js";

export type Checks = "size" | "hash";

/** The files of one model, in a folder or on a hub. */
export interface ModelFiles {
  /** The name that messages use. */
  readonly name: string;
  /** Changes when the files do. It never uses the network, so it is undefined for a model that was never downloaded. */
  revision(): string | undefined;
  /**
   * Returns the path of an intact copy of the file, and downloads the file if it is missing or damaged. Returns
   * undefined if the model has no such file. A caller with its own checksums passes `size` to skip hashing.
   */
  find(file: string, run: Run, checks?: Checks): Promise<string | undefined>;
}

export function unusable({ name }: ModelFiles, cause: string): ModelError {
  const hint =
    "Choose a Model2Vec model, or a BERT model with tokenizer.json and ONNX or safetensors weights.";
  return new ModelError(`The model ${name} cannot be used: ${cause}.`, hint);
}

/** Describes an error from a library in one short line. */
export function causeOf(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  const text = issue ? [...issue.path, issue.message].join(": ") : messageOf(error);
  return shorten(text.replace(/\s+/g, " "), 300);
}

/** Parses one of the model's files. Returns undefined if the model has no such file. */
export async function readModelFile<T>(
  files: ModelFiles,
  file: string,
  run: Run,
  parse: (bytes: Buffer) => T,
): Promise<T | undefined> {
  const path = await files.find(file, run);
  try {
    return path === undefined ? undefined : parse(await readFile(path, { signal: run.signal }));
  } catch (error) {
    run.signal?.throwIfAborted();
    throw unusable(files, `${file} cannot be read (${causeOf(error)})`);
  }
}

export function readModelJson<T>(
  files: ModelFiles,
  file: string,
  run: Run,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  return readModelFile(files, file, run, (bytes) =>
    schema.parse(JSON.parse(new TextDecoder().decode(bytes))),
  );
}
