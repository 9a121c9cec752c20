import { asBulkWork } from "../core/bulk-work.js";
import { getOrCreate, sum } from "../core/collections.js";
import type { CorpusFile, FileId, FileRef } from "../core/files.js";
import { Run } from "../core/run.js";
import { LinkGraph } from "../graph/link-graph.js";
import { LinkSet, type Listing } from "../graph/link-set.js";
import type { Project } from "../graph/project.js";
import { Unit } from "../graph/unit.js";
import { linkSome, updateLinks } from "../graph/update.js";
import type { Corpus, GraphOptions } from "../snapshot/corpus.js";
import { projectOf } from "../snapshot/graph-paths.js";
import type { Analyser } from "./analyser.js";
import { ownCodeFirst } from "./order.js";
import type { Resources } from "./resources.js";
import type { Source } from "./source.js";
import { isLinked } from "./source.js";
import type { View } from "./view.js";

const BYTES_PER_WEIGHT = 250;
/** Linking more source than this bypasses the memory cache, which it would flush while doubling its memory use. */
const BULK_BYTES = 16 * 1024 * 1024;
/** About how fast source is parsed, which turns a limit on parsing into a limit on waiting. */
const BYTES_PER_MS = 1000;

/**
 * Builds the graph of a view. Only the working tree's links are kept. A commit, or a request with other rules, starts
 * from those links and relinks what differs for that one request.
 */
export class GraphIndex {
  /** Set when the stored outlines are being replaced, so that linking has to wait for each. */
  #isForced = false;
  #whole: Promise<LinkGraph> | undefined;
  readonly #limited = new Map<readonly FileRef[], Promise<LinkGraph>>();

  constructor(
    private readonly corpus: Corpus,
    private readonly view: View,
    private readonly analyser: Analyser,
    private readonly resources: Resources,
  ) {}

  async graph({ focus, maxParseBytes = Number.POSITIVE_INFINITY }: GraphOptions): Promise<LinkGraph> {
    if (focus && !this.#whole && !this.#latest().isFor(this.#listing)) {
      if (await this.#exceeds(this.#backlog(), maxParseBytes)) return this.#partial(focus);
      if (this.view.leaveUpkeep && Number.isFinite(maxParseBytes))
        return (await this.#within(maxParseBytes / BYTES_PER_MS)) ?? this.#partial(focus);
    }
    this.#whole ??= this.#update();
    return this.#whole;
  }

  /** Returns the graph of these files alone, unless the request already has the whole graph. */
  limitedTo(focus: readonly FileRef[]): Promise<LinkGraph> {
    return this.#whole ?? getOrCreate(this.#limited, focus, () => this.#partial(focus));
  }

  async unlinkedBytes(): Promise<number> {
    return this.#whole ? 0 : sum(this.#backlog(), ({ file }) => file.size);
  }

  /** Links every file again. */
  rebuild(): Promise<LinkGraph> {
    this.#isForced = true;
    this.#whole = this.#update();
    return this.#whole;
  }

  /** Updates the graph within a deadline, or leaves that to the background. One new file can relink thousands. */
  async #within(ms: number): Promise<LinkGraph | undefined> {
    const [{ signal }, deadline] = [this.resources.run, AbortSignal.timeout(Math.ceil(ms))];
    try {
      const graph = await this.#update(
        new Run({ signal: AbortSignal.any([deadline, ...(signal ? [signal] : [])]) }),
      );
      this.#whole = Promise.resolve(graph);
      return graph;
    } catch (error) {
      if (error !== deadline.reason) throw error;
      this.view.leaveUpkeep?.();
      return undefined;
    }
  }

  async #update(run = this.resources.run): Promise<LinkGraph> {
    const { view } = this;
    const { links } = this.resources;
    let set = this.#latest();
    if (this.#isForced || !set.isFor(this.#listing)) {
      set = view.isPrimary
        ? await links.lock.take(run.signal, () =>
            this.#link(this.#isForced ? new LinkSet() : this.#latest(), run),
          )
        : await this.#link(set, run);
    }
    if (view.isPrimary && links.isUnsaved) {
      if (view.leaveUpkeep) view.leaveUpkeep();
      else this.resources.afterReply(() => links.save());
    }
    return new LinkGraph(view.table, set, true, this.resources.run);
  }

  async #link(earlier: LinkSet, run: Run): Promise<LinkSet> {
    const { view } = this;
    if (earlier.isFor(this.#listing)) return earlier;
    const changes = earlier.changesTo(this.#listing);
    // Linking follows the order of parsing, or it would stop at each file that is parsed last.
    const changed = ownCodeFirst(view.table, changes.changed);
    const isBulk = (await this.#parse(changed)) > BULK_BYTES;
    const scratch = isBulk ? this.resources.store.folder.openScratch() : undefined;
    const update = (): Promise<LinkSet> =>
      updateLinks(this.#project({ remember: !isBulk }), earlier, { ...changes, changed }, run, scratch);
    const set = await (isBulk ? asBulkWork(update) : update());
    const isChanged = changes.changed.length + changes.removed.length > 0;
    if (view.isPrimary) this.resources.links.keep(set, { serial: view.serial, isChanged });
    return set;
  }

  /**
   * Parses the files together and returns their size. Linking asks for a few at a time, which would idle the workers.
   */
  #parse(ids: readonly FileId[]): Promise<number> {
    return this.analyser.parse(this.#eachOutlined(ids));
  }

  async #partial(focus: readonly FileRef[]): Promise<LinkGraph> {
    const [{ table }, { run }] = [this.view, this.resources];
    const paths = new Set(focus.map(({ path }) => path));
    await this.#parse([...paths].flatMap((path) => table.idOf(path) ?? []));
    const project = this.#project({ remember: true }, (path) => paths.has(path));
    return new LinkGraph(
      table,
      await linkSome(project, LinkSet.unlinked(table.paths.paths), paths, run),
      false,
      run,
    );
  }

  #project({ remember }: { remember: boolean }, isWanted: (path: string) => boolean = () => true): Project {
    const { view, corpus } = this;
    const { memory, artifacts, run } = this.resources;
    const keyOf = (file: CorpusFile): string => `unit ${view.sourceOf(file).key} ${file.path}`;
    const put = (unit: Unit): Unit =>
      remember ? memory.set(keyOf(unit.file), unit, unit.weight * BYTES_PER_WEIGHT) : unit;
    const get = (file: CorpusFile, mayRead: boolean): Unit | undefined => {
      const { key } = view.sourceOf(file);
      const unit = artifacts.getDerived<Unit>(key, keyOf(file));
      const outline = !unit && mayRead && !this.#isForced ? artifacts.outline(key, remember) : undefined;
      return outline ? put(new Unit(file, outline)) : unit;
    };
    return projectOf(view.table, {
      isOutlined: (file) => isWanted(file.path) && isLinked(view.sourceOf(file)),
      outlines: (files) =>
        this.analyser.outlines(
          files.map((file) => view.sourceOf(file)),
          { remember },
        ),
      text: (file) => corpus.text(file),
      warn: (message) => run.warn(message),
      pause: () => run.pause(),
      cache: { get, put },
    });
  }

  /** Returns the latest links without waiting for a running update, since that may take minutes. */
  #latest(): LinkSet {
    return this.resources.links.latest(this.#listing);
  }

  get #listing(): Listing {
    return { paths: this.view.table.paths.paths, keys: this.view.keys.keys };
  }

  /** Lists the files with outlines whose links are missing or out of date. */
  #backlog(): Source[] {
    const set = this.#latest();
    return set.isFor(this.#listing) ? [] : this.#outlined(set.changesTo(this.#listing).changed);
  }

  #outlined(ids: readonly FileId[]): Source[] {
    return [...this.#eachOutlined(ids)];
  }

  *#eachOutlined(ids: readonly FileId[]): Generator<Source> {
    for (const id of ids) yield* this.view.sourcesAt([id]).filter(({ grammar }) => grammar);
  }

  async #exceeds(sources: readonly Source[], maxBytes: number): Promise<boolean> {
    const { store, run } = this.resources;
    let bytes = 0;
    for (const { key, file } of sources) {
      await run.pause();
      // What the background is about to link is not worth waiting for, even if it is parsed.
      if (this.view.leaveUpkeep || !store.hasArtifact(key)) bytes += file.size;
      if (bytes > maxBytes) return true;
    }
    return false;
  }
}
