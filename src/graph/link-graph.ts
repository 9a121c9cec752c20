import { getOrCreate, required } from "../core/collections.js";
import type { Graph, Link, Mention, Mentioners, Place, ResolvedImport, Usage } from "../core/graph.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { pageRank } from "./centrality.js";
import { Edges } from "./edges.js";
import { type FileLinks, unpackImports } from "./file-links.js";
import { placeOf } from "./link-file.js";
import { MentionFinder } from "./mention-finder.js";
import type { Project } from "./project.js";
import { type Totals, totalsOf } from "./totals.js";
import { lastName } from "./unit.js";
import { usagesOf } from "./usage.js";

/** The graph that the links of a project's files make. Each total is counted when it is first asked for. */
export class LinkGraph implements Graph {
  readonly #edges: Edges;
  readonly #finder: MentionFinder;
  readonly #indexes: ReadonlyMap<string, number>;
  #totals: Totals | undefined;
  #ranks: Float64Array | undefined;

  constructor(
    project: Project,
    readonly links: readonly FileLinks[],
    readonly isComplete: boolean,
    run: Run,
  ) {
    this.#edges = new Edges(project.files, links);
    this.#finder = new MentionFinder(project, this.#edges, run);
    this.#indexes = new Map(links.map(({ path }, index) => [path, index]));
  }

  importsOf(path: string): ResolvedImport[] {
    const { imports } = required(this.links[this.#indexOf(path)], path);
    return unpackImports(imports, (id) => this.#pathAt(this.#edges.indexOf(id)));
  }

  mentionsIn(path: string): Promise<Mention[]> {
    return this.#finder.within(path);
  }

  mentionsOf(places: readonly Place[]): Promise<Mentioners> {
    return this.#finder.of(places);
  }

  async definitionsNamed(name: string): Promise<Place[]> {
    return ((await this.#finder.entitiesNamed([name])).get(lastName(name)) ?? []).map(placeOf);
  }

  dependenciesOf(path: string): Link[] {
    return heaviestFirst([...this.#linksFrom(this.#indexOf(path)).values()]);
  }

  dependentsOf(path: string): Link[] {
    const to = this.#indexOf(path);
    const users = this.#counted().users.get(to) ?? [];
    return heaviestFirst(
      users.map((from) => ({
        ...required(this.#linksFrom(from).get(to), "a link"),
        path: this.#pathAt(from),
      })),
    );
  }

  usagesOf(paths: readonly string[]): Usage[][] {
    return paths.length === 0
      ? []
      : usagesOf(
          this.#edges,
          paths.map((path) => this.#indexOf(path)),
        );
  }

  centralityOf(path: string): number {
    this.#ranks ??= pageRank(this.#counted().outgoing);
    return this.#ranks[this.#indexOf(path)] ?? 0;
  }

  #counted(): Totals {
    this.#totals ??= totalsOf(this.#edges);
    return this.#totals;
  }

  #linksFrom(from: number): Map<number, Link> {
    const links = new Map<number, Link>();
    this.#edges.from(from, (to, _symbol, count, isResolved) => {
      if (to === from) return;
      const link = getOrCreate(
        links,
        to,
        (): Link => ({ path: this.#pathAt(to), weight: 0, confidence: "guessed" }),
      );
      link.weight += count;
      if (isResolved) link.confidence = "resolved";
    });
    return links;
  }

  #indexOf(path: string): number {
    return required(this.#indexes.get(path), path);
  }

  #pathAt(index: number): string {
    return required(this.links[index], "a file").path;
  }
}

function heaviestFirst(links: Link[]): Link[] {
  return links.sort((a, b) => b.weight - a.weight || byPath(a, b));
}
