import { getOrCreate, groupBy, required } from "../core/collections.js";
import type { CorpusFile, FileRef } from "../core/files.js";
import { rangeBelow } from "../core/lists.js";
import { isFolderFile } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { ownPath, splitTeamPath, teamPath } from "../core/team-paths.js";
import type { Graph, Link, Mention, Mentioners, Place, ResolvedImport, Usage } from "../graph/graph.js";
import { LinkGraph } from "../graph/link-graph.js";
import { LinkSet } from "../graph/link-set.js";
import { type Files, Project } from "../graph/project.js";
import { updateLinks } from "../graph/update.js";
import { grammarOf } from "../outline/languages.js";
import type { Corpus } from "../snapshot/corpus.js";

interface Ground {
  corpus: Pick<Corpus, "outlines" | "text">;
  files: readonly CorpusFile[];
  run: Run;
}

/** For a list of files, each repository's by the paths that its imports go by. */
const ownLists = new WeakMap<readonly CorpusFile[], Map<string, CorpusFile[]>>();

const repoOf = (path: string): string => required(splitTeamPath(path), path).repo;

function within<T extends { path: string }>(repo: string, item: T): T {
  return { ...item, path: teamPath(repo, item.path) };
}

/**
 * The links of a request's candidates. Each repository is linked by itself, so no edge leads from one into another.
 * Nothing of it is stored, since one changed file can alter the links of thousands that a push does not read.
 */
export class TeamGraph implements Graph {
  readonly #graphs = new Map<string, LinkGraph>();

  private constructor(
    private readonly ground: Ground,
    readonly isComplete: boolean,
  ) {}

  static async of(ground: Ground, focus: readonly FileRef[]): Promise<TeamGraph> {
    const graph = new TeamGraph(ground, focus.length === ground.files.length);
    for (const [repo, files] of groupBy(focus, ({ path }) => repoOf(path)))
      await graph.#link(repo, new Set(files.map(({ path }) => ownPath(path))));
    return graph;
  }

  importsOf(path: string): ResolvedImport[] {
    const repo = repoOf(path);
    const imports = this.#graphs.get(repo)?.importsOf(ownPath(path)) ?? [];
    return imports.map((each) => ({ ...each, paths: each.paths.map((target) => teamPath(repo, target)) }));
  }

  mentionsIn(path: string): Promise<Mention[]> {
    return this.#mentions(path, "mentionsIn");
  }

  resolvedIn(path: string): Promise<Mention[]> {
    return this.#mentions(path, "resolvedIn");
  }

  async mentionsOf(places: readonly Place[]): Promise<Mentioners> {
    const all: Mentioners = { mentions: [], unplaced: 0 };
    for (const [repo, inside] of groupBy(places, ({ path }) => repoOf(path))) {
      const found = await this.#graphs
        .get(repo)
        ?.mentionsOf(inside.map((place) => ({ ...place, path: ownPath(place.path) })));
      for (const mention of found?.mentions ?? [])
        all.mentions.push({ ...within(repo, mention), target: within(repo, mention.target) });
      all.unplaced += found?.unplaced ?? 0;
    }
    return all;
  }

  async definitionsNamed(name: string): Promise<Place[]> {
    const places: Place[] = [];
    for (const [repo, graph] of this.#graphs)
      for (const place of await graph.definitionsNamed(name)) places.push(within(repo, place));
    return places;
  }

  dependenciesOf(path: string): Link[] {
    return this.#links(path, "dependenciesOf");
  }

  dependencyCount(path: string): number {
    return this.#graphs.get(repoOf(path))?.dependencyCount(ownPath(path)) ?? 0;
  }

  dependentsOf(path: string): Link[] {
    return this.#links(path, "dependentsOf");
  }

  usagesOf(paths: readonly string[]): Usage[][] {
    const usages = new Map<string, Usage[]>();
    for (const [repo, inside] of groupBy(paths, repoOf))
      for (const [at, usage] of this.#graphs.get(repo)?.usagesOf(inside.map(ownPath)).entries() ?? [])
        usages.set(inside[at] as string, usage);
    return paths.map((path) => usages.get(path) ?? []);
  }

  centralityOf(path: string): number {
    return this.#graphs.get(repoOf(path))?.centralityOf(ownPath(path)) ?? 0;
  }

  #links(path: string, kind: "dependenciesOf" | "dependentsOf"): Link[] {
    const repo = repoOf(path);
    return (
      this.#graphs
        .get(repo)
        ?.[kind](ownPath(path))
        .map((link) => within(repo, link)) ?? []
    );
  }

  async #mentions(path: string, kind: "mentionsIn" | "resolvedIn"): Promise<Mention[]> {
    const repo = repoOf(path);
    const graph = this.#graphs.get(repo) ?? (await this.#link(repo, new Set()));
    return (await graph[kind](ownPath(path))).map((mention) => ({
      ...mention,
      target: within(repo, mention.target),
    }));
  }

  async #link(repo: string, focus: ReadonlySet<string>): Promise<LinkGraph> {
    const { corpus, files: all, run } = this.ground;
    const lists = ownLists.get(all) ?? new Map<string, CorpusFile[]>();
    ownLists.set(all, lists);
    const files = getOrCreate(lists, repo, () =>
      all
        .slice(...rangeBelow(all, teamPath(repo, "")))
        .map((file) => ({ ...file, path: ownPath(file.path) })),
    );
    const reader: Files = {
      outlines: (some) => corpus.outlines(some.map((file) => within(repo, file))),
      text: (file) => corpus.text(within(repo, file)),
      pause: () => run.pause(),
    };
    const projectOf = (isWanted: (path: string) => boolean): Project =>
      new Project(
        reader,
        files,
        ({ path }) => isWanted(path) && grammarOf(path) !== undefined,
        (message) => run.warn(`${repo}: ${message}`),
      );
    // The edges need only the files that pass names on. The mentions of one file are worth fetching all that it uses.
    const narrow = projectOf((path) => focus.has(path) || isFolderFile(path));
    const { set } = await updateLinks(narrow, new LinkSet(), {
      keyOf: () => "",
      isLinked: ({ path }) => focus.has(path),
      run,
    });
    const graph = new LinkGraph(
      projectOf(() => true),
      set,
      false,
      run,
    );
    this.#graphs.set(repo, graph);
    return graph;
  }
}
