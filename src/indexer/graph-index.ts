import { required } from "../core/collections.js";
import type { Corpus, CorpusFile, GraphOptions } from "../core/corpus.js";
import type { Run } from "../core/run.js";
import { LinkGraph } from "../graph/link-graph.js";
import { Project } from "../graph/project.js";
import { updateLinks } from "../graph/update.js";
import type { StoredLinks } from "../store/links.js";
import type { Store } from "../store/store.js";
import type { Analyser } from "./analyser.js";
import { graphVersion } from "./code-versions.js";
import type { View } from "./search-index.js";
import type { Source } from "./source.js";

/**
 * The graph of a view. The stored links are those of the working tree. A commit, or other rules, start
 * from them too, and what differs is linked in memory.
 */
export class GraphIndex {
  #whole: Promise<LinkGraph> | undefined;

  constructor(
    private readonly corpus: Corpus,
    private readonly view: View,
    private readonly store: Store,
    private readonly analyser: Analyser,
    private readonly run: Run,
  ) {}

  async graph({ focus, maxParseBytes = Number.POSITIVE_INFINITY }: GraphOptions): Promise<LinkGraph> {
    if (this.#whole) return this.#whole;
    const stored = this.store.links(graphVersion());
    const keys = new Set(stored.links.map(({ key }) => key));
    const unlinked = [...this.view.sources.values()].filter(({ key, grammar }) => grammar && !keys.has(key));
    if (focus && this.#exceeds(unlinked, maxParseBytes))
      return this.#partial(new Set(focus.map(({ path }) => path)));
    this.#whole = this.#update(stored, unlinked);
    return this.#whole;
  }

  /** Links every file again. */
  rebuild(): Promise<LinkGraph> {
    this.#whole = this.#update({ ...this.store.links(graphVersion()), links: [] }, []);
    return this.#whole;
  }

  async #update(
    { links: earlier, generation }: StoredLinks,
    unlinked: readonly Source[],
  ): Promise<LinkGraph> {
    const { run } = this;
    // All at once, since linking asks for a few files at a time and would leave the workers idle.
    await this.analyser.parse(unlinked);
    const project = await this.#project(() => true);
    const keyOf = ({ path }: CorpusFile): string => this.#sourceOf(path).key;
    const { links, relinked, removed } = await updateLinks(project, earlier, { keyOf, run });
    if (this.view.isPrimary && relinked.length + removed.length > 0) {
      const change = { relinked, removed: removed.map(({ id }) => id), isFromScratch: earlier.length === 0 };
      await this.store.write("saveLinks", change, generation, graphVersion());
    }
    return new LinkGraph(project, links, true, run);
  }

  async #partial(focus: ReadonlySet<string>): Promise<LinkGraph> {
    const project = await this.#project((path) => focus.has(path));
    await this.analyser.parse(
      project.files.filter(project.isOutlined).map(({ path }) => this.#sourceOf(path)),
    );
    const { links } = await updateLinks(project, [], { keyOf: () => "", run: this.run });
    return new LinkGraph(project, links, false, this.run);
  }

  async #project(isWanted: (path: string) => boolean): Promise<Project> {
    const isOutlined = ({ path }: CorpusFile): boolean =>
      this.#sourceOf(path).grammar !== undefined && isWanted(path);
    return new Project(this.corpus, await this.corpus.files(), isOutlined, (message) =>
      this.run.warn(message),
    );
  }

  #exceeds(sources: readonly Source[], maxBytes: number): boolean {
    let bytes = 0;
    return sources.some(({ key, file }) => {
      if (!this.store.hasArtifact(key)) bytes += file.size;
      return bytes > maxBytes;
    });
  }

  #sourceOf(path: string): Source {
    return required(this.view.sources.get(path), path);
  }
}
