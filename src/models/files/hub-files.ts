import { join } from "node:path";
import { messageOf } from "../../core/errors.js";
import { printablePath } from "../../text/wording.js";
import { ModelError, withModelErrors } from "../model.js";
import { HubCache } from "./hub-cache.js";
import { pinnedFiles } from "./hub-pinned.js";
import { PINS } from "./hub-pins.js";
import { unpinnedFiles } from "./hub-unpinned.js";
import type { ModelFiles } from "./model-files.js";

// No part of a name may start with a dot, so that a name cannot escape its folder or the URL's path.
const PART = String.raw`\w[\w.-]{0,95}`;
const PATH = `${PART}(?:/${PART})*`;
const NAME = new RegExp(`^(${PART}/${PART})(?:@(${PATH}))?$`);
const FILE = new RegExp(`^${PATH}$`);

/**
 * The files of the model `owner/model[@revision]` on Hugging Face or a mirror. Each is downloaded once, into `folder`.
 */
export function hubFiles(name: string, folder: string): ModelFiles {
  const [, model, revision] = NAME.exec(name) ?? [];
  if (!model) {
    const hint = "Write it as owner/model or owner/model@revision.";
    throw new ModelError(`${printablePath(name)} is not the name of a model on the hub.`, hint);
  }
  const cache = new HubCache(join(folder, model));
  const pin = PINS.get(model);
  const files =
    pin && (revision ?? pin.commit) === pin.commit
      ? pinnedFiles(model, pin, cache)
      : unpinnedFiles(model, revision ?? "main", cache);

  const explainDiskError = (error: unknown): unknown => {
    if (!(error instanceof Error && "syscall" in error)) return error;
    const message = `The model ${name} cannot be kept in ${folder} (${error.message}).`;
    return new ModelError(message, "Check that the folder is writable and its disk has room.", {
      cause: error,
    });
  };
  let swept: Promise<void> | undefined;
  return {
    name,
    revision(): string | undefined {
      try {
        return files.revision();
      } catch (error) {
        throw explainDiskError(error);
      }
    },
    async find(file, run, checks): Promise<string | undefined> {
      if (!FILE.test(file))
        throw new ModelError(`${printablePath(file)} is not a file of a model.`, "Choose another model.");
      swept ??= cache
        .sweep()
        .catch((error: unknown) =>
          run.warn(`An unfinished download cannot be removed: ${messageOf(error)}.`),
        );
      await swept;
      try {
        return await withModelErrors(() => files.find(file, run, checks));
      } catch (error) {
        throw explainDiskError(error);
      }
    },
  };
}
