import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod";
import { HOUR_MS } from "../../core/clock.js";
import { isMissingFile } from "../../core/errors.js";
import type { Run } from "../../core/run.js";
import { parseJson } from "../../remote/error-body.js";
import { type Fingerprint, hashFile } from "./fingerprint.js";
import type { Checks } from "./model-files.js";

const TEMPORARY = ".partial";
const recordSchema = z.union([z.literal("absent"), z.object({ size: z.int(), hash: z.string() })]);

/**
 * One model's downloads. Each fact is in its own file, which appears by a rename, so processes need no lock:
 *
 * - `refs/<revision>/snapshot` names the snapshot that a branch or tag is bound to.
 * - `<snapshot>/files/<file>` is a downloaded file.
 * - `<snapshot>/records/<file>` has that file's size and hash, or says that the model has no such file.
 */
export class HubCache {
  constructor(readonly folder: string) {}

  pathOf(snapshot: string, file: string): string {
    return join(this.folder, snapshot, "files", file);
  }

  async hasIntactFile(path: string, known: Fingerprint, checks: Checks, run: Run): Promise<boolean> {
    if (statSync(path, { throwIfNoEntry: false })?.size !== known.size) return false;
    return checks === "size" || (await hashFile(path, known, run)) === known.hash;
  }

  snapshotOf(revision: string): string | undefined {
    return readIfExists(join(this.#refOf(revision), "snapshot"))?.match(/^[\w-]+$/)?.[0];
  }

  /** Binds a revision to a snapshot, unless another process has bound it first. Returns the snapshot that won. */
  async bind(revision: string, snapshot: string): Promise<string> {
    const ref = this.#refOf(revision);
    // A ref that a power cut left incomplete would block the rename forever.
    if (existsSync(ref) && !this.snapshotOf(revision)) await rm(ref, { recursive: true, force: true });
    try {
      // A ref is a folder because a rename never replaces a folder that is not empty, so the first writer wins.
      await this.create(ref, async (temporary) => {
        await mkdir(temporary, { mode: 0o700 });
        await writeFile(join(temporary, "snapshot"), snapshot);
      });
    } catch (error) {
      if (!this.snapshotOf(revision)) throw error;
    }
    return this.snapshotOf(revision) ?? snapshot;
  }

  /** A damaged record counts as missing. */
  recordOf(snapshot: string, file: string): Fingerprint | "absent" | undefined {
    const text = readIfExists(join(this.folder, snapshot, "records", file));
    return recordSchema.safeParse(parseJson(text ?? "")).data;
  }

  record(snapshot: string, file: string, record: Fingerprint | "absent"): Promise<void> {
    const path = join(this.folder, snapshot, "records", file);
    return this.create(path, (temporary) => writeFile(temporary, JSON.stringify(record)));
  }

  /** Creates `path` atomically: `write` fills a temporary path, which is then renamed. */
  async create<T>(path: string, write: (temporary: string) => Promise<T>): Promise<T> {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const temporary = join(this.folder, randomUUID() + TEMPORARY);
    try {
      const result = await write(temporary);
      await rename(temporary, path).catch((error: unknown) => {
        // Windows cannot replace an open file. In that case another process has made the same file and is reading it.
        const existing = statSync(path, { throwIfNoEntry: false });
        if (!existing?.isFile() || existing.size !== statSync(temporary).size) throw error;
      });
      return result;
    } finally {
      await rm(temporary, { recursive: true, force: true });
    }
  }

  /**
   * Removes the temporary files of killed processes. A download in progress is safe, because its file's time is recent.
   */
  async sweep(): Promise<void> {
    if (!existsSync(this.folder)) return;
    for (const name of readdirSync(this.folder)) {
      const path = join(this.folder, name);
      const stat = name.endsWith(TEMPORARY) ? statSync(path, { throwIfNoEntry: false }) : undefined;
      if (stat && Date.now() - stat.mtimeMs > HOUR_MS) await rm(path, { recursive: true, force: true });
    }
  }

  #refOf(revision: string): string {
    return join(this.folder, "refs", encodeURIComponent(revision));
  }
}

function readIfExists(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (isMissingFile(error)) return undefined;
    throw error;
  }
}
