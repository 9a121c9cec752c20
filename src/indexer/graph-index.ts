import { getOrCreate, required, sum } from "../core/collections.js";
import type { CorpusFile, FileRef } from "../core/files.js";
import { findPath } from "../core/lists.js";
import type { Outline } from "../core/outline.js";
import { Run } from "../core/run.js";
import { LinkGraph } from "../graph/link-graph.js";
import { LinkSet } from "../graph/link-set.js";
import { type Files, Project } from "../graph/project.js";
import { unlinkedFiles, updateLinks } from "../graph/update.js";
import type { Corpus, GraphOptions } from "../snapshot/corpus.js";
import type { Analyser } from "./analyser.js";
import type { Resources } from "./resources.js";
import type { Source } from "./source.js";
import { sourcesFor, type View } from "./view.js";

const BYTES_A_WEIGHT = 250;
/** Linking more than this would only push all else out of the memory cache, and double the memory that it takes. */
const BULK_BYTES = 16 * 1024 * 1024;
/** About how fast source is parsed, which turns a limit on that into one on waiting. */
const BYTES_A_MS = 1000;

/**
 * The graph of a view. The links that are kept are those of the working tree. A commit, or other rules,
 * start from them too, and what differs is linked for the one request.
 */
export class GraphIndex {
  #whole: Promise<LinkGraph> | undefined;
  readonly #limited = new Map<readonly FileRef[], Promise<LinkGraph>>();

  constructor(
    private readonly corpus: Corpus,
    private readonly view: View,
    private readonly analyser: Analyser,
    private readonly resources: Resources,
  ) {}

  async graph({ focus, maxParseBytes = Number.POSITIVE_INFINITY }: GraphOptions): Promise<LinkGraph> {
    if (focus && !this.#whole) {
      if (await this.#exceeds(await this.#backlog(), maxParseBytes)) return this.#partial(focus);
      if (this.view.leaveUpkeep && Number.isFinite(maxParseBytes))
        return (await this.#within(maxParseBytes / BYTES_A_MS)) ?? this.#partial(focus);
    }
    this.#whole ??= this.#update(false);
    return this.#whole;
  }

  /** That of these files alone, unless the request has the whole already. */
  limitedTo(focus: readonly FileRef[]): Promise<LinkGraph> {
    return this.#whole ?? getOrCreate(this.#limited, focus, () => this.#partial(focus));
  }

  async unlinkedBytes(): Promise<number> {
    return this.#whole ? 0 : sum(await this.#backlog(), ({ file }) => file.size);
  }

  /** Links every file again. */
  rebuild(): Promise<LinkGraph> {
    this.#whole = this.#update(true);
    return this.#whole;
  }

  /** One new file can mean linking thousands again. If that takes too long, it is left to the background. */
  async #within(ms: number): Promise<LinkGraph | undefined> {
    const [{ signal }, deadline] = [this.resources.run, AbortSignal.timeout(Math.ceil(ms))];
    try {
      const graph = await this.#update(
        false,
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

  async #update(force: boolean, run = this.resources.run): Promise<LinkGraph> {
    const { view } = this;
    const { links, artifacts } = this.resources;
    const project = this.#project(() => true);
    const outlineOf = (key: string): Outline | undefined => artifacts.outline(key, false);
    let isUnsaved = false;
    const link = async (earlier: LinkSet): Promise<LinkSet> => {
      if (earlier.files === view.files) return earlier;
      // All at once, since linking asks for a few files at a time and would leave the workers idle.
      const unlinked = this.#unlinked(earlier);
      await this.analyser.parse(unlinked);
      const isBulk = sum(unlinked, ({ file }) => file.size) > BULK_BYTES;
      const update = await updateLinks(isBulk ? this.#project(() => true, false) : project, earlier, {
        keyOf: this.#keyOf,
        outlineOf,
        run,
      });
      isUnsaved = view.isPrimary && links.keep(update, earlier, view.serial);
      return update.set;
    };
    // In a turn of its own, so that those who only wait for the loading do not wait for the linking too.
    const loaded = await links.turns.take(run.signal, () => links.load(run));
    const set = view.isPrimary
      ? await links.turns.take(run.signal, () => link(force ? new LinkSet() : (links.set ?? loaded)))
      : await link(loaded);
    if (isUnsaved && view.leaveUpkeep) view.leaveUpkeep();
    else if (isUnsaved) await links.save();
    return new LinkGraph(project, set, true, this.resources.run);
  }

  async #partial(focus: readonly FileRef[]): Promise<LinkGraph> {
    const { run } = this.resources;
    const paths = new Set(focus.map(({ path }) => path));
    const project = this.#project((path) => paths.has(path));
    await this.analyser.parse(project.files.filter(project.isOutlined).map(this.#sourceOf));
    const { set } = await updateLinks(project, new LinkSet(), { keyOf: () => "", run });
    return new LinkGraph(project, set, false, run);
  }

  #project(isWanted: (path: string) => boolean, remember = true): Project {
    const isOutlined = (file: CorpusFile): boolean =>
      isWanted(file.path) && this.#sourceOf(file).grammar !== undefined;
    const {
      corpus,
      resources: { memory, artifacts },
    } = this;
    const keyOf = (file: CorpusFile): string => `unit ${this.#keyOf(file)} ${file.path}`;
    const files: Files = {
      outlines: (some) => this.analyser.outlines(sourcesFor(this.view, some), { remember }),
      text: (file) => corpus.text(file),
      pause: () => this.resources.run.pause(),
      shelf: {
        get: (file) => artifacts.getDerived(this.#keyOf(file), keyOf(file)),
        put: (unit) => remember && memory.set(keyOf(unit.file), unit, unit.weight * BYTES_A_WEIGHT),
      },
    };
    return new Project(files, this.view.files, isOutlined, (message) => this.resources.run.warn(message));
  }

  async #backlog(): Promise<Source[]> {
    const { links, run } = this.resources;
    // A turn may be minutes away, and a set that is somewhat behind will do for an estimate.
    const known = links.turns.isTaken ? links.set : undefined;
    return this.#unlinked(known ?? (await links.turns.take(run.signal, () => links.load(run))));
  }

  #unlinked(set: LinkSet): Source[] {
    const { sources, files } = this.view;
    // The first time that is all of them, and 100,000 lookups would hold up everything else.
    const unlinked =
      set.links.length === 0 ? sources : unlinkedFiles(files, set, this.#keyOf).map(this.#sourceOf);
    return unlinked.filter(({ grammar }) => grammar);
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

  readonly #sourceOf = ({ path }: CorpusFile): Source => required(findPath(this.view.sources, path), path);

  readonly #keyOf = (file: CorpusFile): string => this.#sourceOf(file).key;
}
