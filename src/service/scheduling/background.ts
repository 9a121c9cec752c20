import { isBackgroundOff, mayStartProcess } from "../../config/background.js";
import { layoutOf } from "../../store/layout.js";
import { withFreeLock } from "../../store/writer-lock.js";
import type { Runtime } from "../runtime.js";
import { startResident } from "./start-resident.js";

export type BackgroundMode = "service" | "process" | "off";

/** Finishes the indexing that a request did not wait for. */
export class Background {
  /** The roots that are being indexed, each with whether another run was requested meanwhile. */
  readonly #running = new Map<string, boolean>();
  /**
   * The roots whose last run could not even store why it failed. Their next request suggests `index`, which shows the
   * cause.
   */
  readonly #failed = new Set<string>();

  constructor(
    private readonly mode: BackgroundMode,
    private readonly runtime: Runtime,
    private readonly finish: (root: string) => Promise<void>,
  ) {}

  /** Returns whether the indexing is now under way. */
  async start(root: string): Promise<boolean> {
    const { home, settingsFile, homeWarning } = this.runtime;
    const { backgroundLock, vectorLock } = layoutOf(home, root);
    const isFree = await withFreeLock(backgroundLock, () => withFreeLock(vectorLock, async () => true));
    if (this.#running.has(root)) this.#running.set(root, true);
    if (!isFree || this.#running.has(root)) return true;
    if (this.mode === "off" || isBackgroundOff()) return false;
    if (this.mode === "process") {
      // A temporary home is deleted when this process ends, so another process could not use it.
      if (homeWarning !== undefined || !mayStartProcess()) return false;
      const handOver = await startResident(home, settingsFile, { hasClaim: false });
      await handOver?.({ workspace: root, need: "completion" });
      return handOver !== undefined;
    }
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
