import { readFileSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { BlockFile, blocksInMemory, DamagedIndexError, memorySource } from "../../core/blocks.js";
import { codeOf } from "../../core/errors.js";
import type { Run } from "../../core/run.js";
import { sha256 } from "../../core/sha256.js";
import { HubCache } from "../files/hub-cache.js";
import type { ModelFiles } from "../files/model-files.js";

/** Raise this number with any change to what `prepareWords` writes. */
const FORMAT = 2;

function pathOf({ name }: ModelFiles, folder: string): string {
  return join(folder, `${sha256(name).slice(0, 16)}.bin`);
}

/** Makes the next load read the model's files in full, which also downloads a damaged file again. */
export function discardPrepared(files: ModelFiles, folder: string): void {
  rmSync(pathOf(files, folder), { force: true });
}

/**
 * Passes a model's prepared file to `read`, which must take all that it needs at once. A file that is missing,
 * damaged or out of date is made again. The file only saves time, so a folder that cannot be used is no failure.
 */
export async function readPrepared<T>(
  files: ModelFiles,
  folder: string,
  run: Run,
  read: (file: BlockFile) => T,
): Promise<T> {
  const path = pathOf(files, folder);
  const revision = files.revision();
  try {
    const stored = new BlockFile(memorySource(readFileSync(path), path));
    if (stored.text("source") === `${FORMAT} ${revision}`) return read(stored);
  } catch (error) {
    if (!(error instanceof DamagedIndexError) && codeOf(error) === undefined) throw error;
  }
  const { prepareWords } = await import("./prepare-words.js");
  const fill = await prepareWords(files, run);
  const prepared = blocksInMemory((writer) => {
    // A model that was downloaded just now had no revision before.
    writer.add("source", `${FORMAT} ${revision ?? files.revision()}`);
    fill(writer);
  });
  try {
    const cache = new HubCache(folder);
    await cache.sweep();
    await cache.create(path, (draft) =>
      writeFile(draft, prepared.source.read(0, prepared.source.size), { mode: 0o600 }),
    );
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
  }
  return read(prepared);
}
