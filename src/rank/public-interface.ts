import { getOrCreate, groupBy, required } from "../core/collections.js";
import type { Export, Outline } from "../core/outline.js";
import { baseName, isWithin } from "../core/paths.js";
import type { Graph } from "../graph/graph.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { FileTable } from "../snapshot/file-table.js";
import type { Package } from "./packages/packages.js";

/** Whether a package's main entry exports a name, or only another entry, such as `pkg/testing`. */
export type Exposure = "main" | "other";

const ALL = "*";

interface Module {
  outline: Outline;
  exports: Map<string, Export[]>;
  /** The files behind each import's source. */
  sources: Map<string, string[]>;
  /** For each imported name, where it comes from and what it is called there. */
  bindings: Map<string, { source: string; name: string }>;
}

/** Exported names by path, and then by their local name in that file. */
type ExportedNames = Map<string, Map<string, Exposure>>;

/** A cache by snapshot and package folder. Following re-exports loads the outline of every module on the way. */
const exportsCache = new WeakMap<FileTable, Map<string, ExportedNames>>();

/** The top-level names that packages' entries export, through any chain of re-exports. */
export class PublicInterface {
  readonly #names: ExportedNames = new Map();
  readonly #modules = new Map<string, Promise<Module>>();

  constructor(
    private readonly corpus: Corpus,
    private readonly graph: Graph,
  ) {}

  /** Returns the names that are exported from this file, by their local names. */
  namesIn(path: string): ReadonlyMap<string, Exposure> | undefined {
    return this.#names.get(path);
  }

  async add(owner: Package): Promise<void> {
    const table = await this.corpus.table();
    // A partial graph resolves fewer imports, so its result holds only for this request.
    const known = (this.graph.isComplete && exportsCache.get(table)) || new Map<string, ExportedNames>();
    if (this.graph.isComplete) exportsCache.set(table, known);
    const exported = known.get(owner.folder) ?? (await this.#follow(owner));
    known.set(owner.folder, exported);
    for (const [path, names] of exported) {
      const earlier = this.#names.get(path);
      this.#names.set(path, earlier ? new Map([...names, ...earlier]) : names);
    }
  }

  async #follow({ entries, folder }: Package): Promise<ExportedNames> {
    const exported: ExportedNames = new Map();
    const seen = new Set<string>();
    for (const entry of entries) {
      const exposure = entry === entries[0] ? "main" : "other";
      const wanted = [{ path: entry, name: ALL }];
      for (const { path, name } of wanted) {
        if (!isWithin(path, folder) || seen.has(`${path}\0${name}`)) continue;
        seen.add(`${path}\0${name}`);
        const module = await getOrCreate(this.#modules, path, () => this.#load(path));
        for (const { source, local } of originsOf(module, name)) {
          if (source !== undefined) {
            for (const next of module.sources.get(source) ?? []) wanted.push({ path: next, name: local });
            continue;
          }
          const names = getOrCreate(exported, path, () => new Map());
          if (!names.has(local)) names.set(local, exposure);
        }
      }
    }
    return exported;
  }

  async #load(path: string): Promise<Module> {
    const outline = required((await this.corpus.outlines([{ repo: "", path }]))[0], "an outline");
    const resolved = this.graph.importsOf(path);
    const sources: Module["sources"] = new Map();
    const bindings: Module["bindings"] = new Map();
    for (const [index, { source, names }] of outline.imports.entries()) {
      getOrCreate(sources, source, () => []).push(...(resolved[index]?.paths ?? []));
      for (const { name, alias = name } of names) bindings.set(alias, { source, name });
    }
    const exports = [...outline.exports, ...implicitExports(path, outline)];
    return { outline, sources, bindings, exports: groupBy(exports, ({ name }) => name) };
  }
}

/** A Python package re-exports the names that it imports. */
function implicitExports(path: string, { imports }: Outline): Export[] {
  if (baseName(path) !== "__init__.py") return [];
  return imports.flatMap(({ source, names, line }) =>
    names
      .filter(({ name, alias }) => (name === ALL ? !alias : !(alias ?? name).startsWith("_")))
      .map(({ name, alias = name }) => ({ name: alias, local: name, source, line })),
  );
}

/** Finds where an exported name comes from. A result without `source` is defined in this module. */
function originsOf({ exports, bindings }: Module, wanted: string): { source?: string; local: string }[] {
  const named = wanted === ALL ? [...exports.values()].flat() : exports.get(wanted);
  if (!named) return (exports.get(ALL) ?? []).map(({ source }) => ({ source, local: wanted }));
  return named.flatMap(({ name, local = name, source }) => {
    if (source !== undefined) return { source, local };
    const imported = bindings.get(local);
    if (!imported) return { local };
    // Rust's `pub mod walk;` imports the module and exports all of its public names.
    return { source: imported.source, local: imported.name };
  });
}
