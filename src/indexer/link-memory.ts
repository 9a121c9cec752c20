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
 * Holds a working tree's latest links, and stores them on disk. A base alone, or with a delta that names it, always
 * describes some past state of the tree. So whatever another process or a crash leaves can be updated.
 */
export class LinkMemory {
  /** This lock must be held while the links are being updated. */
  readonly lock = new Mutex();
  readonly #saving = new Mutex();
  #set = new LinkSet();
  /** The paths of the stored base, if they are known. */
  #basePaths: readonly string[] | undefined;
  #serial = 0;
  #isUnsaved = false;
  #stamps: Stamps = { base: "", delta: "" };

  constructor(private readonly store: { readonly folder: IndexFolder }) {}

  get isUnsaved(): boolean {
    return this.#isUnsaved;
  }

  /**
   * Returns the links to build on. They are reopened if another process has written, except during an update or save.
   */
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

  /** Accepts updated links, unless the present ones come from a later view. */
  keep(set: LinkSet, { serial, isChanged }: { serial: number; isChanged: boolean }): void {
    if (serial < this.#serial) return;
    [this.#set, this.#serial] = [set, serial];
    this.#isUnsaved ||= isChanged;
  }

  /** Stores the changes, in the delta or in a new base. */
  save(): Promise<void> {
    return this.#saving.take(undefined, async () => {
      if (!this.#isUnsaved) return;
      this.#isUnsaved = false;
      try {
        await this.#save(this.#set);
      } catch (error) {
        this.#isUnsaved = true;
        // The files are removed, because no request may ever notice the damage, and every later save would fail.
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
    // If another process has written meanwhile, its files are as good a start, and the next request opens them.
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

  /** Writes a segment and reopens it. Returns undefined if another process has already replaced the file. */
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

  /** Replaces in-memory segments with their stored form. Rows that were linked meanwhile stay on top. */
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

  /** Returns the files' stamps, or undefined if they are unchanged since this object last read or wrote them. */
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
