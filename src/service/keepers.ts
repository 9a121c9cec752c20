import { getOrCreate } from "../core/collections.js";
import { messageOf } from "../core/errors.js";
import type { WorkingTree } from "../workspace/working-tree.js";
import { type Host, Keeper } from "./keeper.js";
import type { Caretaker } from "./runtime.js";

const TICK_MS = 1000;
/** A workspace that is not pinned is released after this long without a request, or when so many newer ones are open. */
const IDLE = { ms: 10 * 60 * 1000, workspaces: 8 };
/** After this long without a request or a change, threads, models and the memory cache are let go. */
const REST_MS = 2 * 60 * 1000;

/** A keeper for each workspace that is open, and the one timer that drives them. */
export class Keepers implements Caretaker {
  /** The one that was used last comes last. */
  readonly #keepers = new Map<string, Keeper>();
  #timer: NodeJS.Timeout | undefined;
  /** Undefined while it rests. */
  #activeAt: number | undefined;

  constructor(
    private readonly host: Host,
    readonly isWatching: boolean,
  ) {}

  /** A request has come for this workspace. */
  use(root: string): Keeper {
    const keeper = this.keep(root);
    this.#activeAt = keeper.usedAt = this.host.runtime.clock.now();
    this.#keepers.delete(root);
    this.#keepers.set(root, keeper);
    return keeper;
  }

  /** The same for one that should not keep it from being released. */
  keep(root: string): Keeper {
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS).unref();
    return getOrCreate(this.#keepers, root, () => new Keeper(root, this.host));
  }

  /** Keeps the workspace open, and the process alive, until the function that it gives is called. */
  pin(root: string): () => void {
    const keeper = this.use(root);
    let isHeld = true;
    if (keeper.pins++ === 0) keeper.keepUp();
    this.#timer?.ref();
    return () => {
      if (isHeld) keeper.pins--;
      isHeld = false;
      keeper.usedAt = this.host.runtime.clock.now();
      if (![...this.#keepers.values()].some(({ pins }) => pins > 0)) this.#timer?.unref();
    };
  }

  isIndexing(root: string): boolean {
    return this.#keepers.get(root)?.isIndexing ?? false;
  }

  hint(root: string): void {
    this.#keepers.get(root)?.hint();
  }

  saw({ root, records }: WorkingTree): void {
    this.#keepers.get(root)?.saw(records);
  }

  upkeepOf(root: string): (() => void) | undefined {
    const keeper = this.#keepers.get(root);
    return keeper?.pins ? keeper.keepUp : undefined;
  }

  stop(): void {
    clearInterval(this.#timer);
    for (const keeper of this.#keepers.values()) keeper.stop();
    this.#keepers.clear();
  }

  #tick(): void {
    const { runtime } = this.host;
    const loose = [...this.#keepers].filter(([, { pins }]) => pins === 0);
    for (const [at, [root, keeper]] of loose.entries()) {
      const isSpare = at < loose.length - IDLE.workspaces || runtime.clock.now() - keeper.usedAt >= IDLE.ms;
      if (!isSpare || runtime.openWorkspaces.get(root)?.isInUse) continue;
      keeper.stop();
      this.#keepers.delete(root);
      runtime.release(root);
    }
    this.#restIfIdle();
    for (const keeper of this.#keepers.values()) keeper.tick();
  }

  #restIfIdle(): void {
    const [{ runtime }, keepers] = [this.host, [...this.#keepers.values()]];
    const now = runtime.clock.now();
    if (keepers.some(({ isIndexing }) => isIndexing)) this.#activeAt = now;
    if (now - (this.#activeAt ?? now) < REST_MS || this.host.isBusy()) return;
    this.#activeAt = undefined;
    for (const keeper of keepers) keeper.cool();
    runtime.rest().then(this.host.onRest, (error: unknown) => {
      for (const workspace of this.#keepers.keys())
        this.host.warn({ workspace, message: `Idle threads could not be ended: ${messageOf(error)}` });
    });
  }
}
