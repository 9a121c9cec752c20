import { Mutex } from "../core/mutex.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import type { FileLinks } from "../graph/file-links.js";
import { LinkSet } from "../graph/link-set.js";
import type { LinkUpdate } from "../graph/update.js";
import type { Store } from "../store/store.js";
import { codeVersion } from "./code-versions.js";

const LINKS_A_WRITE = 2000;
/** In place of a version, while only part of a change is written. */
const UNFINISHED = "unfinished";

/** The latest links of a working tree, and how far the store lags behind them. */
export class LinkMemory {
  /** Undefined until it is loaded. */
  set: LinkSet | undefined;
  /** Whoever loads the set or makes its successor does so in a turn. */
  readonly turns = new Mutex();
  readonly #saves = new Mutex();
  #serial = 0;
  #generation: string | undefined;
  /** By id. Undefined stands for a file that is gone. */
  #unsaved = new Map<number, FileLinks | undefined>();
  #isFromScratch = false;

  constructor(private readonly store: Store) {}

  /** Reads the stored links, unless they are the ones that it wrote or read last. */
  async load(run: Run): Promise<LinkSet> {
    const { store } = this;
    while (!this.set || (!this.#saves.isTaken && store.linkGeneration() !== this.#generation)) {
      const [generation, links] = [store.linkGeneration(), [] as FileLinks[]];
      const isUsable = generation.startsWith(`${codeVersion("graph")} `);
      for (let some = isUsable ? store.linksAfter(0) : []; some.length > 0; ) {
        links.push(...some);
        await run.pause();
        some = store.linksAfter((links.at(-1) as FileLinks).id);
      }
      // If another process has written meanwhile, these are of two states.
      if (store.linkGeneration() !== generation) continue;
      [this.set, this.#generation, this.#serial] = [new LinkSet(links.sort(byPath)), generation, 0];
      [this.#unsaved, this.#isFromScratch] = [new Map(), false];
    }
    return this.set;
  }

  /** Takes an update of `earlier`, unless it has that of a later view. Tells whether there is something to save. */
  keep({ set, relinked, removed }: LinkUpdate, earlier: LinkSet, serial: number): boolean {
    const isFromScratch = earlier.links.length === 0;
    if (serial < this.#serial && !isFromScratch) return false;
    [this.set, this.#serial] = [set, serial];
    if (isFromScratch) [this.#unsaved, this.#isFromScratch] = [new Map(), true];
    for (const { id } of removed) this.#unsaved.set(id, undefined);
    for (const links of relinked) this.#unsaved.set(links.id, links);
    return this.#unsaved.size > 0;
  }

  /** It gives way to another process that has written since, whose links the next `load` then reads. */
  save(): Promise<void> {
    return this.#saves.take(undefined, async () => {
      const [changes, isFromScratch, before] = [[...this.#unsaved], this.#isFromScratch, this.#generation];
      // Should a write fail, the store no longer is what this is a change to.
      [this.#unsaved, this.#isFromScratch, this.#generation] = [new Map(), false, undefined];
      let generation = before;
      for (let at = 0; at < changes.length && generation !== undefined; at += LINKS_A_WRITE) {
        const some = changes.slice(at, at + LINKS_A_WRITE);
        const change = {
          relinked: some.flatMap(([, links]) => links ?? []),
          removed: some.flatMap(([id, links]) => (links ? [] : id)),
          isFromScratch: isFromScratch && at === 0,
        };
        const version = at + LINKS_A_WRITE < changes.length ? UNFINISHED : codeVersion("graph");
        generation = await this.store.write("saveLinks", change, generation, version);
      }
      this.#generation = generation;
    });
  }
}
