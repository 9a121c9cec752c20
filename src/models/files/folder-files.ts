import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../core/sha256.js";
import { ModelError } from "../model.js";
import type { ModelFiles } from "./model-files.js";

const MODEL_FILE = /\.(json|safetensors|onnx)$/;

/** A model in a folder that the user names. */
export function folderFiles(folder: string): ModelFiles {
  const isThere = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return {
    name: folder,
    revision(): string | undefined {
      if (!isThere(folder)) return undefined;
      // Hashing the weights would cost every request more than its search.
      const stamps = [folder, join(folder, "onnx")].filter(isThere).flatMap((each) =>
        readdirSync(each)
          .filter((name) => MODEL_FILE.test(name))
          .map((name) => {
            const stat = statSync(join(each, name), { throwIfNoEntry: false });
            return `${name} ${stat?.size} ${stat?.mtimeMs}`;
          }),
      );
      return sha256(stamps.sort().join("\n"));
    },
    async find(file): Promise<string | undefined> {
      if (!isThere(folder))
        throw new ModelError(
          `The model's folder ${folder} does not exist.`,
          "Name a folder that holds a model.",
        );
      return existsSync(join(folder, file)) ? join(folder, file) : undefined;
    },
  };
}
