import { randomUUID } from "node:crypto";
import { DamagedIndexError } from "../core/blocks.js";
import { Mutex } from "../core/mutex.js";
import { Run } from "../core/run.js";
import { runLater } from "../core/steps.js";
import type { FileLinks } from "../graph/file-links.js";
import { LinkSet, type Listing } from "../graph/link-set.js";
import { MemorySegment, type Segment } from "../graph/segment.js";
import { type GraphSummary, openLinks, StoredSegment, writeSegment } from "../snapshot/graph-segment.js";
import type { IndexFolder } from "../store/index-folder.js";
import { codeVersion } from "./code-versions.js";

const [BASE, DELTA] = ["graph", "graph-delta"];
/** A request that comes during a save waits no longer than this. */
const SAVE_SLICE_MS = 3;

type Stamps = Record<"base" | "delta", string>;

function graphVersion(): string {
  return `${codeVersion("graph")} ${codeVersion("text")}`;
}

/** Each save writes the whole delta and each merge the whole graph, and a square root balances the two. */
function maxDeltaRows(files: number): number {
  return 16 + 3 * Math.sqrt(files);
}

/**
 * The latest links of a working tree, and their files on disk. A base alone, or with a delta that names it, holds the
 * links of some state of the tree. So whatever other processes or a kill leave behind can be brought up to date.
 */
export class LinkMemory {
  /** Whoever makes the links' successor does so under this lock. */
  readonly lock = new Mutex();
  readonly #saving = new Mutex();
  #set = new LinkSet();
  /** The stored base's paths, if a set has had them. */
  #basePaths: readonly string[] | undefined;
  #serial = 0;
  #isUnsaved = false;
  #stamps: Stamps = { base: "", delta: "" };

  constructor(private readonly store: { readonly folder: IndexFolder }) {}

  get isUnsaved(): boolean {
    return this.#isUnsaved;
  }

  /** The links to build on. They are opened anew if another process has written, unless an update or a save is under way. */
  latest(current: Listing): LinkSet {
    const stamps = this.lock.isTaken || this.#saving.isTaken ? undefined : this.#newerStamps();
    if (!stamps) return this.#set;
    const [base, stored] = [this.#open(BASE), this.#open(DELTA)];
    const delta = base && stored?.summary.base === base.summary.name ? stored : undefined;
    this.#set = base ? openLinks(base, delta, current) : new LinkSet();
    this.#basePaths = delta?.summary.hasPaths ? undefined : this.#set.paths;
    [this.#stamps, this.#serial, this.#isUnsaved] = [stamps, 0, false];
    return this.#set;
  }

  /** Takes an update of the latest links, unless it has those of a later view. */
  keep(set: LinkSet, { serial, isChanged }: { serial: number; isChanged: boolean }): void {
    if (serial < this.#serial) return;
    [this.#set, this.#serial] = [set, serial];
    this.#isUnsaved ||= isChanged;
  }

  /** Stores what is new, in the delta or in a new base. */
  save(): Promise<void> {
    return this.#saving.take(undefined, async () => {
      if (!this.#isUnsaved) return;
      this.#isUnsaved = false;
      try {
        await this.#save(this.#set);
      } catch (error) {
        this.#isUnsaved = true;
        // No request may ever read the damaged part, and then every later save would fail too.
        if (error instanceof DamagedIndexError)
          for (const name of [BASE, DELTA]) this.store.folder.remove(name);
        throw error;
      }
    });
  }

  async #save(set: LinkSet): Promise<void> {
    const { folder } = this.store;
    const [first] = set.segments;
    const base = first instanceof StoredSegment && folder.stampOf(BASE) !== "" ? first : undefined;
    // What another process has written meanwhile is as good a start, and the next request opens it.
    if (base && this.#newerStamps()) return;
    const newer = set.filesAboveFirst();
    const { imports, paths } = set;
    // The base's rows of files that were linked again or are gone only take up room.
    const outdated = base ? base.ids.length - (paths.length - newer.length) : 0;
    if (base && Math.max(newer.length, outdated) <= maxDeltaRows(paths.length)) {
      const summary = { base: base.summary.name, imports, hasPaths: paths !== this.#basePaths };
      const delta = await this.#write("delta", set, newer, summary);
      if (delta) await this.#replace(set, [base, delta]);
      return;
    }
    const all = set.ids.map((_, file) => file);
    const merged = await this.#write("base", set, all, { imports, hasPaths: true });
    if (!merged) return;
    folder.remove(DELTA);
    this.#stamps.delta = "";
    this.#basePaths = paths;
    await this.#replace(set, [merged]);
  }

  /** Gives the segment as it is stored, unless another process has replaced it already. */
  async #write(
    kind: keyof Stamps,
    set: LinkSet,
    files: Int32Array,
    summary: Omit<GraphSummary, "name">,
  ): Promise<StoredSegment | undefined> {
    const { folder } = this.store;
    const [file, name] = [kind === "base" ? BASE : DELTA, randomUUID()];
    await folder.writeInSteps(file, graphVersion(), (writer) =>
      runLater(writeSegment(writer, set, files, { ...summary, name }), new Run({}, SAVE_SLICE_MS)),
    );
    const stamp = folder.stampOf(file);
    const segment = this.#open(file);
    if (segment?.summary.name !== name) return undefined;
    this.#stamps[kind] = stamp;
    return segment;
  }

  /** Puts stored segments in place of those that they were written from. What was linked meanwhile stays on top. */
  #replace(saved: LinkSet, stored: readonly Segment[]): Promise<void> {
    const rowsOf = ({ segments }: LinkSet): FileLinks[] =>
      segments.flatMap((segment) => (segment instanceof MemorySegment ? segment.rows : []));
    return this.lock.take(undefined, async () => {
      const latest = this.#set;
      const written = new Set(latest === saved ? [] : rowsOf(saved));
      const newer = latest === saved ? [] : rowsOf(latest).filter((row) => !written.has(row));
      const rows = [...new Map(newer.map((row) => [row.header.id, row])).values()];
      this.#set = new LinkSet(
        latest,
        rows.length > 0 ? [...stored, new MemorySegment(rows)] : stored,
        latest,
      );
    });
  }

  /** Undefined while the files are those that it read or wrote last. */
  #newerStamps(): Stamps | undefined {
    const { folder } = this.store;
    const stamps = { base: folder.stampOf(BASE), delta: folder.stampOf(DELTA) };
    return stamps.base === this.#stamps.base && stamps.delta === this.#stamps.delta ? undefined : stamps;
  }

  #open(name: string): StoredSegment | undefined {
    const file = this.store.folder.open(name, graphVersion());
    return file && new StoredSegment(file);
  }
}
