import { getOrCreate, required } from "../core/collections.js";
import { indexOfPath } from "../core/lists.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { pageRank } from "./centrality.js";
import { Edges, type EdgeVisitor } from "./edges.js";
import { addImports, type ImportCounts, unpackImports } from "./file-links.js";
import type { Graph, Link, Mention, Mentioners, Place, ResolvedImport, Usage } from "./graph.js";
import { placeOf } from "./link-file.js";
import type { LinkSet } from "./link-set.js";
import { MentionFinder } from "./mention-finder.js";
import { outgoingOf } from "./outgoing.js";
import type { Project } from "./project.js";
import { lastName } from "./unit.js";
import { usagesOf } from "./usage.js";

/** The graph that the links of a project's files make. */
export class LinkGraph implements Graph {
  readonly #edges: Edges;
  readonly #finder: MentionFinder;
  #ranks: Float64Array | undefined;

  constructor(
    project: Project,
    readonly set: LinkSet,
    readonly isComplete: boolean,
    run: Run,
  ) {
    this.#edges = new Edges(project.files, set);
    this.#finder = new MentionFinder(project, this.#edges, run);
  }

  importsOf(path: string): ResolvedImport[] {
    const { imports } = this.#edges.linksOf(this.#indexOf(path));
    return unpackImports(imports, (id) => this.#pathAt(this.#edges.indexOf(id)));
  }

  /** Those that lead to a file, and the broken ones. */
  countImports(): ImportCounts {
    const counts = { resolved: 0, unresolved: 0 };
    for (const links of this.set.links) addImports(links, counts);
    return counts;
  }

  mentionsIn(path: string): Promise<Mention[]> {
    return this.#finder.within(path);
  }

  resolvedIn(path: string): Promise<Mention[]> {
    return this.#finder.resolvedWithin(path);
  }

  mentionsOf(places: readonly Place[]): Promise<Mentioners> {
    return this.#finder.of(places);
  }

  async definitionsNamed(name: string): Promise<Place[]> {
    return ((await this.#finder.entitiesNamed([name])).get(lastName(name)) ?? []).map(placeOf);
  }

  dependenciesOf(path: string): Link[] {
    return this.#linksOf(path, (file, visit) => this.#edges.from(file, visit));
  }

  dependencyCount(path: string): number {
    return this.dependenciesOf(path).length;
  }

  dependentsOf(path: string): Link[] {
    return this.#linksOf(path, (file, visit) =>
      this.#edges.into([file], ({ from, count, isResolved }) => visit(from, count, isResolved)),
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
    this.#ranks ??= pageRank(outgoingOf(this.#edges));
    return this.#ranks[this.#indexOf(path)] ?? 0;
  }

  /** One for each other file that `walk` visits, the heaviest first. */
  #linksOf(path: string, walk: (file: number, visit: EdgeVisitor) => void): Link[] {
    const [file, links] = [this.#indexOf(path), new Map<number, Link>()];
    walk(file, (other, count, isResolved) => {
      if (other === file) return;
      const link = getOrCreate(
        links,
        other,
        (): Link => ({ path: this.#pathAt(other), weight: 0, confidence: "guessed" }),
      );
      link.weight += count;
      if (isResolved) link.confidence = "resolved";
    });
    return [...links.values()].sort((a, b) => b.weight - a.weight || byPath(a, b));
  }

  #indexOf(path: string): number {
    return required(indexOfPath(this.set.links, path), path);
  }

  #pathAt(index: number): string {
    return this.#edges.linksOf(index).path;
  }
}
