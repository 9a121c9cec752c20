import { getOrCreate, required } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { filesIn, findPath } from "../core/lists.js";
import type { Outline } from "../core/outline.js";
import { dependencyKey } from "./dependency-keys.js";
import { type Declarations, marksOf } from "./marks.js";
import { Unit } from "./unit.js";
import { UnitCache } from "./unit-cache.js";

/**
 * Thrown when a file has yet to be read. One instance is reused, since capturing a
 * stack is slow and useless here.
 */
const PENDING = new Error("Internal error: a file was needed outside Project.settle.");
const EMPTY: Outline = { symbols: [], imports: [], exports: [], chunks: [] };

/**
 * Waiting for an outline means linking the file again, but reading many
 * synchronously would block other requests.
 */
const MAX_READ_AT_ONCE = 8;

/** A file that declares a global name, and the hash of the namespace that it puts the name in. */
export interface Declarer {
  path: string;
  namespace: number;
}

/** Where linking gets its files from. */
export interface ProjectSource {
  /** Sorted by path. */
  files: readonly CorpusFile[];
  /** Returns in order the files that have this name among their `lookupNamesOf`. */
  filesNamed(name: string): readonly CorpusFile[];
  /** Whether a file's outline is available. Other files are treated as empty. */
  isOutlined(file: CorpusFile): boolean;
  outlines(files: readonly CorpusFile[]): Promise<Outline[]>;
  text(file: CorpusFile): Promise<string>;
  warn(message: string): void;
  /**
   * Keeps units between projects, since an edited file needs the same units each time.
   * `mayRead` allows reading the disk.
   */
  cache?: { get(file: CorpusFile, mayRead: boolean): Unit | undefined; put(unit: Unit): void };
  pause?(): Promise<void>;
}

/**
 * A corpus as linking sees it. Its methods are synchronous: a method that needs an unread file throws, and
 * `settle` then reads the file and retries. Every lookup is recorded in `dependencyKeys`.
 */
export class Project {
  dependencyKeys = new Set<number>();
  /** Saves reading the outlines of files that already have links. */
  storedDeclarations: ((path: string) => Declarations | undefined) | undefined;
  /**
   * Finds the files that declare a global name, by its dependency key. `usualFile` is
   * the likely name of such a file.
   */
  declarersOf: (key: number, usualFile: string) => readonly Declarer[] = () => [];
  readonly #units = new UnitCache();
  readonly #declarations = new Map<string, Declarations>();
  readonly #texts = new Map<string, string>();
  readonly #memos = new Map<string, { value: unknown; keys: Set<number> }>();
  readonly #wanted = { units: new Set<CorpusFile>(), texts: new Set<CorpusFile>() };
  readonly #byFolder = new Map<string, string[]>();
  readonly #byName = new Map<string, string[]>();
  readonly files: readonly CorpusFile[];
  readonly isOutlined: ProjectSource["isOutlined"];
  readonly warn: ProjectSource["warn"];

  constructor(private readonly source: ProjectSource) {
    ({ files: this.files, isOutlined: this.isOutlined, warn: this.warn } = source);
  }

  file(path: string): CorpusFile {
    return required(findPath(this.files, path), path);
  }

  has(path: string): boolean {
    this.dependencyKeys.add(dependencyKey.file(path));
    return findPath(this.files, path) !== undefined;
  }

  /** The files directly in a folder. */
  filesIn(folder: string, keyOf = dependencyKey.folder): readonly string[] {
    this.dependencyKeys.add(keyOf(folder));
    return getOrCreate(this.#byFolder, folder, () => filesIn(this.files, folder).map(({ path }) => path));
  }

  filesNamed(name: string): readonly string[] {
    this.dependencyKeys.add(dependencyKey.name(name));
    return getOrCreate(this.#byName, name, () => this.source.filesNamed(name).map(({ path }) => path));
  }

  /** Lists the `.csproj` or `.gemspec` files directly in a folder. */
  manifestsIn(folder: string, extension: string): string[] {
    return this.filesIn(folder, dependencyKey.manifests).filter((path) => path.endsWith(extension));
  }

  /** Finds the files that declare a global name, sorted by path. */
  declarers(family: string, name: string, usualFile: string): readonly Declarer[] {
    const key = dependencyKey.global(family, name);
    this.dependencyKeys.add(key);
    return this.declarersOf(key, usualFile);
  }

  /** Returns the declarations of a file that the last `settle` used. */
  loadedDeclarations(path: string): Declarations {
    const unit = this.#units.get(path);
    return unit ? marksOf(unit) : required(this.#declarations.get(path), `the declarations of ${path}`);
  }

  unit(path: string): Unit {
    this.dependencyKeys.add(dependencyKey.file(path));
    return this.#units.get(path) ?? (this.units([path])[0] as Unit);
  }

  /** The paths must come from `filesIn` or `filesNamed`, whose dependency keys cover them. */
  units(paths: readonly string[]): Unit[] {
    const known = (file: CorpusFile): Unit | undefined => {
      const unit = this.isOutlined(file)
        ? this.source.cache?.get(file, paths.length <= MAX_READ_AT_ONCE)
        : new Unit(file, EMPTY);
      return unit && this.#units.add(unit);
    };
    return this.#read(paths, (path) => this.#units.get(path) ?? known(this.file(path)), this.#wanted.units);
  }

  /** Like `units`, for a caller that needs little of each file. */
  declarations(paths: readonly string[]): Declarations[] {
    const known = this.#declarations;
    const unknown = paths.filter((path) => {
      const stored = known.get(path) ?? this.storedDeclarations?.(path);
      if (stored) known.set(path, stored);
      return !stored;
    });
    for (const unit of this.units(unknown)) {
      const { namespace, marks, types } = marksOf(unit);
      known.set(unit.path, { namespace, marks, types });
    }
    return paths.map((path) => known.get(path) as Declarations);
  }

  /** The paths must come from `has`, `filesIn` or `filesNamed`, whose dependency keys cover them. */
  texts(paths: readonly string[]): string[] {
    return this.#read(paths, (path) => this.#texts.get(path), this.#wanted.texts);
  }

  /**
   * Computes a value once. Every caller inherits the value's dependency keys. The key determines the type.
   */
  memo<T>(key: string, compute: () => T): T {
    const outer = this.dependencyKeys;
    let memo = this.#memos.get(key);
    if (!memo) {
      this.dependencyKeys = new Set();
      try {
        memo = { value: compute(), keys: this.dependencyKeys };
      } finally {
        this.dependencyKeys = outer;
      }
      this.#memos.set(key, memo);
    }
    for (const key of memo.keys) outer.add(key);
    return memo.value as T;
  }

  /**
   * Inside `settle`, continues past an unread file, so that one round discovers
   * all the files that are needed.
   */
  attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (error !== PENDING) throw error;
    }
  }

  /**
   * Runs `compute` until it has every file that it needs. `dependencyKeys` are then those of its last run.
   */
  async settle<T>(compute: () => T): Promise<T> {
    // Memos are cleared too, because they would keep the evicted units in memory.
    if (this.#units.nextRound()) this.#memos.clear();
    for (;;) {
      this.dependencyKeys = new Set();
      let result: T | undefined;
      this.attempt(() => {
        result = compute();
      });
      if (this.#wanted.units.size + this.#wanted.texts.size === 0) return result as T;
      await this.#load();
    }
  }

  #read<T>(paths: readonly string[], find: (path: string) => T | undefined, wanted: Set<CorpusFile>): T[] {
    const found = paths.map(find);
    if (!found.includes(undefined)) return found as T[];
    for (const [index, path] of paths.entries()) if (found[index] === undefined) wanted.add(this.file(path));
    throw PENDING;
  }

  async #load(): Promise<void> {
    const { units, texts } = this.#wanted;
    const outlined = [...units];
    for (const [index, outline] of (await this.source.outlines(outlined)).entries()) {
      const unit = this.#units.add(new Unit(outlined[index] as CorpusFile, outline));
      this.source.cache?.put(unit);
      await this.source.pause?.();
    }
    for (const file of texts) this.#texts.set(file.path, await this.source.text(file));
    units.clear();
    texts.clear();
  }
}
