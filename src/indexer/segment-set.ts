import { randomUUID } from "node:crypto";
import type { BlockFile, BlockWriter } from "../core/blocks.js";
import type { Clock } from "../core/clock.js";
import { HOUR_MS } from "../core/clock.js";
import { maxOf, required } from "../core/collections.js";
import { Mutex } from "../core/mutex.js";
import type { Run } from "../core/run.js";
import type { Steps } from "../core/steps.js";
import { runLater } from "../core/steps.js";
import type { KeyedSegment, UsedSegment } from "../snapshot/documents.js";
import { type DocumentKeys, DocumentMap, NONE } from "../snapshot/documents.js";
import type { IndexFolder } from "../store/index-folder.js";
import type { View } from "./view.js";

/** How a `SegmentSet` names, reads and merges one kind of segment. */
export interface SegmentFormat<Segment> {
  /** The start of the files' names. */
  kind: string;
  version: string;
  /** Tells apart sets of one kind that live side by side, such as the vectors of two models. */
  variant?: string;
  read(file: BlockFile): Segment;
  merge(writer: BlockWriter, used: readonly UsedSegment<Segment>[]): Steps<void>;
  /** The largest merged segment, in the unit of `sizes`. It bounds the time and the memory of a merge. */
  maxSize: number;
}

/** The files that segments are read or written for. */
export type SegmentUser = Pick<View, "keys" | "isPrimary">;

export interface StoredSegment extends KeyedSegment {
  /** By document, how much of the segment it takes up. */
  readonly sizes: Int32Array;
}

/** A segment joins a merge unless it is this many times as large as all the smaller ones together. */
const GROWTH = 3;
const MIN_SEGMENTS_PER_MERGE = 4;
/** How long the index keeps what only a commit, or a request's own rules, needed. */
const TEMPORARY_MS = 24 * HOUR_MS;
const TEMPORARY = "temporary";
const NAME_END = /(\d{9})-(\d+)-(\w+)-\w+$/;

/**
 * The segments of one kind in an index folder. The folder's listing is the only catalogue: a segment is valid by
 * itself, and a document that two have is harmless. So adding is one rename, and a merge adds before it removes.
 * Temporary segments hold what only a commit or a request's own rules needed, and the working tree never uses them.
 */
export class SegmentSet<Segment extends StoredSegment> {
  readonly #prefix: string;
  /** The open segments by file name, oldest first. */
  #open = new Map<string, Segment>();
  #lists: { lasting: readonly Segment[]; all: readonly Segment[] } = { lasting: [], all: [] };
  readonly #maps = new WeakMap<DocumentKeys, DocumentMap<Segment>>();
  #latest: DocumentMap<Segment> | undefined;
  readonly #merges = new Mutex();

  constructor(
    private readonly folder: IndexFolder,
    private readonly format: SegmentFormat<Segment>,
    private readonly clock: Clock,
  ) {
    this.#prefix = `${format.kind}-${format.version}-${format.variant ?? "0"}-`;
  }

  /** When a segment was last added. Undefined if there is none. */
  get updatedAt(): number | undefined {
    const names = [...this.#open.keys()];
    return names.length > 0 ? maxOf(names.map(timeOf)) : undefined;
  }

  /** Locates a view's documents. The same keys give the same map until a segment is added or removed. */
  map({ keys, isPrimary }: SegmentUser): DocumentMap<Segment> {
    this.#refresh();
    const segments = isPrimary ? this.#lists.lasting : this.#lists.all;
    const known = this.#maps.get(keys);
    if (known?.segments === segments) return known;
    const map = new DocumentMap(keys, segments, known ?? this.#latest);
    if (isPrimary) this.#latest = map;
    this.#maps.set(keys, map);
    return map;
  }

  add({ isPrimary }: SegmentUser, fill: (writer: BlockWriter) => void): void {
    const order = maxOf(this.folder.list(this.#prefix).map(orderOf)) + 1;
    this.folder.write(this.#nameOf(order, this.clock.now(), isPrimary), this.format.version, fill);
  }

  /**
   * Merges segments of similar size, rewrites those of which the view uses less than half, and removes expired ones.
   * With `purges`, it drops every document that the view lacks. Compaction changes no answer.
   */
  async compact(view: SegmentUser, run: Run, purges = false): Promise<void> {
    await this.#merges.take(run.signal, async () => {
      this.#removeExpired(purges ? 0 : TEMPORARY_MS);
      for (let chosen = this.#choose(view, purges); chosen.length > 0; chosen = this.#choose(view, purges)) {
        const names = chosen.map(({ name }) => name);
        // A temporary segment must not live longer for having been merged.
        const time = view.isPrimary ? maxOf(names.map(timeOf)) : Math.min(...names.map(timeOf));
        const name = this.#nameOf(maxOf(names.map(orderOf)), time, view.isPrimary);
        if (chosen.some(({ size }) => size > 0))
          await this.folder.writeInSteps(name, this.format.version, (writer) =>
            runLater(this.format.merge(writer, chosen), run),
          );
        for (const old of names) this.folder.remove(old);
      }
    });
  }

  /** The segments to merge next, oldest first. A query looks into every segment, so their sizes are kept far apart. */
  #choose(view: SegmentUser, purges: boolean): Candidate<Segment>[] {
    const { used } = this.map(view);
    const candidates = [...this.#open].flatMap(([name, segment]) => {
      if (isTemporary(name) === view.isPrimary) return [];
      // Other commits may need what this one does not.
      const files = view.isPrimary
        ? required(
            used.find((each) => each.segment === segment),
            name,
          ).files
        : new Int32Array(segment.sizes.length);
      return { name, segment, files, ...sizesOf(segment.sizes, files) };
    });
    const wasteful = candidates.find(({ size, stored }) => size * (purges ? 1 : 2) < stored);
    if (wasteful) return [wasteful];
    const bySize = candidates.toSorted((a, b) => a.size - b.size);
    let [total, count] = [0, 0];
    for (const [at, { size }] of bySize.entries()) {
      if (total + size > this.format.maxSize) break;
      if (size <= total * GROWTH) count = at + 1;
      total += size;
    }
    return count < MIN_SEGMENTS_PER_MERGE ? [] : candidates.filter((each) => bySize.indexOf(each) < count);
  }

  #removeExpired(lifetimeMs: number): void {
    const { kind, version } = this.format;
    for (const name of this.folder.list(`${kind}-`)) {
      const hasExpired = isTemporary(name) && this.clock.now() - timeOf(name) >= lifetimeMs;
      if (hasExpired || !name.startsWith(`${kind}-${version}-`)) this.folder.remove(name);
    }
  }

  #refresh(): void {
    for (;;) {
      const names = this.folder.list(this.#prefix);
      if (names.length === this.#open.size && names.every((name) => this.#open.has(name))) return;
      const open = new Map<string, Segment>();
      for (const name of names) {
        const segment = this.#open.get(name) ?? this.#read(name);
        if (segment) open.set(name, segment);
      }
      this.#open = open;
      const lasting = [...open].flatMap(([name, segment]) => (isTemporary(name) ? [] : [segment]));
      const isSame =
        lasting.length === this.#lists.lasting.length &&
        lasting.every((each, at) => each === this.#lists.lasting[at]);
      this.#lists = { lasting: isSame ? this.#lists.lasting : lasting, all: [...open.values()] };
      // A segment that vanished between the listing and the opening was merged, and the next listing shows the result.
      if (open.size === names.length || names.join() === this.folder.list(this.#prefix).join()) return;
    }
  }

  #read(name: string): Segment | undefined {
    const file = this.folder.open(name, this.format.version);
    return file && this.format.read(file);
  }

  #nameOf(order: number, time: number, isLasting: boolean): string {
    const parts = [
      String(order).padStart(9, "0"),
      Math.floor(time),
      isLasting ? "lasting" : TEMPORARY,
      randomUUID().slice(0, 8),
    ];
    return this.#prefix + parts.join("-");
  }
}

interface Candidate<Segment> extends UsedSegment<Segment> {
  name: string;
  /** The size of the documents in use. `stored` is the size of all documents. */
  size: number;
  stored: number;
}

/** A cache keyed by a segment's `files` array, which most edits leave unchanged. */
const knownSizes = new WeakMap<Int32Array, { size: number; stored: number }>();

function sizesOf(sizes: Int32Array, files: Int32Array): { size: number; stored: number } {
  const known = knownSizes.get(files);
  if (known) return known;
  let size = 0;
  let stored = 0;
  for (let document = 0; document < sizes.length; document++) {
    stored += sizes[document] as number;
    if (files[document] !== NONE) size += sizes[document] as number;
  }
  knownSizes.set(files, { size, stored });
  return { size, stored };
}

function orderOf(name: string): number {
  return Number(NAME_END.exec(name)?.[1]);
}

function timeOf(name: string): number {
  return Number(NAME_END.exec(name)?.[2]);
}

function isTemporary(name: string): boolean {
  return NAME_END.exec(name)?.[3] === TEMPORARY;
}
