import { spawn } from "node:child_process";
import { once } from "node:events";
import { codeOf } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { layoutOf } from "../store/layout.js";
import { withFreeLock } from "../store/writer-lock.js";
import type { Runtime } from "./runtime.js";

export type BackgroundMode = "service" | "process" | "off";

/** Sees to the indexing that a request did not wait for. */
export class Background {
  /** By root, whether more was asked for since its run listed the files. */
  readonly #running = new Map<string, boolean>();
  /** The roots whose last run could not even store why it failed. Their next request points to `index`, which tells. */
  readonly #failed = new Set<string>();

  constructor(
    private readonly mode: BackgroundMode,
    private readonly runtime: Runtime,
    private readonly finish: (root: string) => Promise<void>,
  ) {}

  /** Whether it is now under way. */
  async start(root: string): Promise<boolean> {
    const { home, settingsFile, homeWarning } = this.runtime;
    const { backgroundLock, vectorLock } = layoutOf(home, root);
    const isFree = await withFreeLock(backgroundLock, () => withFreeLock(vectorLock, async () => true));
    if (this.#running.has(root)) this.#running.set(root, true);
    if (!isFree || this.#running.has(root)) return true;
    const isOff =
      this.mode === "off" || /^(off|false|no|0)$/i.test(process.env.REPOBRIEF_BACKGROUND?.trim() ?? "");
    if (isOff) return false;
    // A temporary home ends with this process.
    if (this.mode === "process") return homeWarning === undefined && startProcess([root, home, settingsFile]);
    if (this.#failed.delete(root)) return false;
    void this.#run(root);
    return true;
  }

  async #run(root: string): Promise<void> {
    try {
      do {
        this.#running.set(root, false);
        await this.finish(root);
      } while (this.#running.get(root));
    } catch {
      this.#failed.add(root);
    } finally {
      this.#running.delete(root);
    }
  }
}

async function startProcess(args: readonly string[]): Promise<boolean> {
  const child = spawn(process.execPath, [packageFile("dist/service/background-main.js"), ...args], {
    // Whoever reads this process's output would otherwise wait for that one too.
    stdio: "ignore",
    detached: true,
    windowsHide: true,
  });
  try {
    await once(child, "spawn");
  } catch (error) {
    // The system has no room for a process. The caller then says how to finish it.
    if (codeOf(error) !== undefined) return false;
    throw error;
  }
  child.unref();
  return true;
}
