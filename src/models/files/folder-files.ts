import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.js";
import { sha256 } from "../../core/sha256.js";
import { ModelError } from "../model.js";
import type { ModelFiles } from "./model-files.js";

const MODEL_FILE = /\.(json|safetensors|onnx)$/;

/** The files of a model in a folder that the user names. */
export function folderFiles(folder: string): ModelFiles {
  return {
    name: folder,
    revision(): string | undefined {
      try {
        // The revision is a hash of sizes and times. Hashing the weights would take longer than a search.
        return isFolder(folder)
          ? sha256([folder, join(folder, "onnx")].filter(isFolder).flatMap(stampsIn).sort().join("\n"))
          : undefined;
      } catch (error) {
        const message = `The model's folder ${folder} cannot be read (${messageOf(error)}).`;
        throw new ModelError(message, "Make it readable, or name another.", { cause: error });
      }
    },
    async find(file): Promise<string | undefined> {
      if (!isFolder(folder))
        throw new ModelError(
          `The model's folder ${folder} does not exist.`,
          "Name a folder that holds a model.",
        );
      return existsSync(join(folder, file)) ? join(folder, file) : undefined;
    },
  };
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function stampsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => MODEL_FILE.test(name))
    .map((name) => {
      const stat = statSync(join(folder, name), { throwIfNoEntry: false });
      return `${name} ${stat?.size} ${stat?.mtimeMs}`;
    });
}
