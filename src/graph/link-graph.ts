import { getOrCreate, groupBy, required } from "../core/collections.js";
import { TEST } from "../core/file-role.js";
import type { CorpusFile, FileId } from "../core/files.js";
import { filesIn, indexOfPath } from "../core/lists.js";
import { byPath, folderOf } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { centralities } from "./centrality.js";
import { Edges, type EdgeVisitor } from "./edges.js";
import { routesOf } from "./endpoints/routes.js";
import { EDGE, forEachImport, IMPORT, type ImportCounts, kindsOf, WIDTHS } from "./file-links.js";
import type { Graph, Link, Mention, Mentioners, Place, ResolvedImport, Route, Usage } from "./graph.js";
import { isDocument } from "./guesses.js";
import { isImportable } from "./languages/go.js";
import type { LinkSet } from "./link-set.js";
import { MentionReader } from "./mentions.js";

/** A snapshot's files, and each file's role as an index in `FILE_ROLES`. */
interface Table {
  readonly files: readonly CorpusFile[];
  readonly roles: Int32Array;
}

/** In C and Python, this many guessed names lead to about one more file. */
const GUESSES_PER_FILE = 5;

/** Centrality needs a pass over every edge, so it is cached for the lifetime of the links. */
const knownCentralities = new WeakMap<LinkSet, Float64Array>();

/** Reads the graph from a snapshot's links, for one request. It reads no outlines and links nothing. */
export class LinkGraph implements Graph {
  readonly #edges: Edges;
  readonly #mentions: MentionReader;
  readonly #packages = new Map<FileId, string[]>();

  constructor(
    private readonly table: Table,
    readonly set: LinkSet,
    readonly isComplete: boolean,
    private readonly run: Run,
  ) {
    this.#edges = new Edges(table.files, set);
    this.#mentions = new MentionReader(this.#edges);
  }

  importsOf(path: string): ResolvedImport[] {
    const imports: ResolvedImport[] = [];
    forEachImport(this.set.list("imports", this.#idOf(path)), (flags, ids) => {
      const files = Array.from(ids, (id) => this.set.fileOf(id));
      imports.push({
        paths:
          flags & IMPORT.package
            ? this.#packageOf(files[0] as FileId).filter((each) => each !== path)
            : files.map((file) => this.#fileAt(file).path),
        confidence: flags & IMPORT.guessed ? "guessed" : "resolved",
        ...(flags & IMPORT.broken ? { isBroken: true } : {}),
      });
    });
    return imports;
  }

  countImports(): ImportCounts {
    return { ...this.set.imports };
  }

  async mentionsIn(path: string): Promise<Mention[]> {
    await this.run.pause();
    return this.#mentions.allIn(this.#idOf(path)).mentions;
  }

  async resolvedIn(path: string): Promise<Mention[]> {
    return this.#mentions.linkedIn(this.#idOf(path)).filter(({ confidence }) => confidence === "resolved");
  }

  mentionsOf(places: readonly Place[]): Promise<Mentioners> {
    const symbols = new Map<FileId, Set<number>>();
    for (const [path, inside] of groupBy(places, (place) => place.path))
      symbols.set(this.#idOf(path), new Set(inside.map(({ symbol }) => symbol ?? -1)));
    return this.#mentions.of(symbols, this.run);
  }

  async definitionsNamed(name: string): Promise<Place[]> {
    return this.#mentions.definitionsNamed(name);
  }

  dependenciesOf(path: string): Link[] {
    return this.#linksOf(path, "from");
  }

  dependencyCount(path: string): number {
    const file = this.#idOf(path);
    const [files, { set }] = [new Set([file]), this];
    const targets = set.list("targets", file);
    for (let at = 0; at < targets.length; at += WIDTHS.targets) files.add(set.fileOf(targets[at] as number));
    return files.size - 1 + set.list("guesses", file).length / WIDTHS.guesses / GUESSES_PER_FILE;
  }

  dependentsOf(path: string): Link[] {
    return this.#linksOf(path, "into");
  }

  routes(): readonly Route[] {
    return routesOf(this.set, this.table.files);
  }

  usagesOf(paths: readonly string[]): Usage[][] {
    return paths.map((path) => this.#usagesIn(this.#idOf(path)));
  }

  centralityOf(path: string): number {
    const ranks = knownCentralities.get(this.set) ?? centralities(this.#edges, this.table.roles);
    knownCentralities.set(this.set, ranks);
    return ranks[this.#idOf(path)] ?? 0;
  }

  /** A document's mentions are not counted. */
  #usagesIn(file: FileId): Usage[] {
    const usages: Usage[] = [];
    for (let left = this.set.field("symbolCount", file); left > 0; left--)
      usages.push({ references: 0, isTested: false });
    const { files, roles } = this.table;
    this.#edges.into(file, (user, count, _flags, symbol) => {
      const usage = symbol < 0 ? undefined : usages[symbol];
      if (!usage || isDocument(files[user] as CorpusFile)) return;
      usage.references += count;
      usage.isTested ||= roles[user] === TEST;
    });
    return usages;
  }

  /** Returns one link for each other file at the far end of an edge, by descending weight. */
  #linksOf(path: string, direction: "from" | "into"): Link[] {
    const [file, links] = [this.#idOf(path), new Map<FileId, { weight: number; flags: number }>()];
    const add: EdgeVisitor = (other, count, flags) => {
      if (other === file) return;
      const link = links.get(other);
      if (!link) links.set(other, { weight: count, flags });
      else {
        link.weight += count;
        link.flags |= flags;
      }
    };
    this.#edges[direction](file, add);
    const found: Link[] = [];
    for (const [other, { weight, flags }] of links) {
      const confidence = flags & EDGE.resolved ? "resolved" : "guessed";
      found.push({ path: this.#fileAt(other).path, weight, confidence, kinds: kindsOf(flags) });
    }
    return found.sort((a, b) => b.weight - a.weight || byPath(a, b));
  }

  /** The paths that an import of this file's Go package names. */
  #packageOf(member: FileId): string[] {
    const namespace = this.set.field("namespace", member);
    return getOrCreate(this.#packages, member, () =>
      filesIn(this.table.files, folderOf(this.#fileAt(member).path))
        .map(({ path }) => path)
        .filter((path) => isImportable(path) && this.set.field("namespace", this.#idOf(path)) === namespace),
    );
  }

  #idOf(path: string): FileId {
    return required(indexOfPath(this.table.files, path), path);
  }

  #fileAt(file: FileId): CorpusFile {
    return this.table.files[file] as CorpusFile;
  }
}
