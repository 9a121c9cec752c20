import { getOrCreate, groupBy, required } from "../core/collections.js";
import type { CorpusFile, FileRef } from "../core/files.js";
import { rangeBelow } from "../core/lists.js";
import { isFolderFile } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { ownPath, splitTeamPath, teamPath } from "../core/team-paths.js";
import type {
  Graph,
  Link,
  Mention,
  Mentioners,
  Place,
  ResolvedImport,
  Route,
  Usage,
} from "../graph/graph.js";
import { LinkGraph } from "../graph/link-graph.js";
import { LinkSet } from "../graph/link-set.js";
import type { Project } from "../graph/project.js";
import { linkSome } from "../graph/update.js";
import { grammarOf } from "../outline/languages.js";
import type { Corpus } from "../snapshot/corpus.js";
import { FileTable } from "../snapshot/file-table.js";
import { projectOf } from "../snapshot/graph-paths.js";

interface TeamFiles {
  corpus: Pick<Corpus, "outlines" | "text">;
  files: readonly CorpusFile[];
  run: Run;
}

/** For a list of files, each repository's file table, with paths relative to that repository as imports need them. */
const ownTables = new WeakMap<readonly CorpusFile[], Map<string, FileTable>>();

const repoOf = (path: string): string => required(splitTeamPath(path), path).repo;

function withTeamPath<T extends { path: string }>(repo: string, item: T): T {
  return { ...item, path: teamPath(repo, item.path) };
}

/**
 * The graph among a request's candidates. Each repository is linked separately, so no edge crosses repositories. The
 * graph is not stored, because one changed file can alter the links of thousands that a push does not read.
 */
export class TeamGraph implements Graph {
  readonly #graphs = new Map<string, LinkGraph>();
  readonly #fullProjects = new Map<string, Project>();

  private constructor(
    private readonly team: TeamFiles,
    readonly isComplete: boolean,
  ) {}

  static async of(team: TeamFiles, focus: readonly FileRef[]): Promise<TeamGraph> {
    const graph = new TeamGraph(team, focus.length === team.files.length);
    for (const [repo, files] of groupBy(focus, ({ path }) => repoOf(path)))
      await graph.#linkNarrowly(repo, new Set(files.map(({ path }) => ownPath(path))));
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
      const found = await this.#mentionsOf(
        repo,
        inside.map((place) => ({ ...place, path: ownPath(place.path) })),
      );
      for (const mention of found?.mentions ?? [])
        all.mentions.push({ ...withTeamPath(repo, mention), target: withTeamPath(repo, mention.target) });
      all.unplaced += found?.unplaced ?? 0;
    }
    return all;
  }

  async definitionsNamed(name: string): Promise<Place[]> {
    const places: Place[] = [];
    for (const [repo, graph] of this.#graphs)
      for (const place of await graph.definitionsNamed(name)) places.push(withTeamPath(repo, place));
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

  routes(): Route[] {
    return [...this.#graphs].flatMap(([repo, graph]) =>
      graph.routes().map((route) => ({
        ...route,
        declaration: withTeamPath(repo, route.declaration),
        handler: withTeamPath(repo, route.handler),
      })),
    );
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
        .map((link) => withTeamPath(repo, link)) ?? []
    );
  }

  async #mentions(path: string, kind: "mentionsIn" | "resolvedIn"): Promise<Mention[]> {
    const repo = repoOf(path);
    const graph = await this.#linkFully(repo, [ownPath(path)]);
    return (await graph[kind](ownPath(path))).map((mention) => ({
      ...mention,
      target: withTeamPath(repo, mention.target),
    }));
  }

  async #mentionsOf(repo: string, places: readonly Place[]): Promise<Mentioners | undefined> {
    const found = await this.#graphs.get(repo)?.mentionsOf(places);
    const users = found?.mentions.map(({ path }) => path) ?? [];
    return users.length > 0 ? (await this.#linkFully(repo, users)).mentionsOf(places) : found;
  }

  /** Links the candidates using only their own outlines, and those of index files that re-export names. */
  async #linkNarrowly(repo: string, focus: ReadonlySet<string>): Promise<void> {
    const project = this.#project(repo, (path) => focus.has(path) || isFolderFile(path));
    this.#graphs.set(repo, await this.#link(repo, project, focus));
  }

  /** Links a few files exactly, which fetches the outlines of everything that they use. */
  #linkFully(repo: string, paths: readonly string[]): Promise<LinkGraph> {
    return this.#link(
      repo,
      getOrCreate(this.#fullProjects, repo, () => this.#project(repo, () => true)),
      paths,
    );
  }

  async #link(repo: string, project: Project, paths: Iterable<string>): Promise<LinkGraph> {
    const [table, { run }] = [this.#tableOf(repo), this.team];
    const earlier = this.#graphs.get(repo)?.set ?? LinkSet.unlinked(table.paths.paths);
    return new LinkGraph(table, await linkSome(project, earlier, paths, run), false, run);
  }

  #project(repo: string, isWanted: (path: string) => boolean): Project {
    const { corpus, run } = this.team;
    return projectOf(this.#tableOf(repo), {
      isOutlined: ({ path, language }) => isWanted(path) && grammarOf(path, language) !== undefined,
      outlines: (some) => corpus.outlines(some.map((file) => withTeamPath(repo, file))),
      text: (file) => corpus.text(withTeamPath(repo, file)),
      warn: (message) => run.warn(`${repo}: ${message}`),
      pause: () => run.pause(),
    });
  }

  #tableOf(repo: string): FileTable {
    const { files } = this.team;
    const tables = ownTables.get(files) ?? new Map<string, FileTable>();
    ownTables.set(files, tables);
    return getOrCreate(tables, repo, () => {
      const own = files.slice(...rangeBelow(files, teamPath(repo, "")));
      return new FileTable(own.map((file) => ({ ...file, hash: file.hash, path: ownPath(file.path) })));
    });
  }
}
