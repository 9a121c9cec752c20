import { getOrCreate, required } from "../core/collections.js";
import { pathLookup } from "../core/columns.js";
import type { CorpusFile } from "../core/files.js";
import { filesIn, findPath } from "../core/lists.js";
import type { Outline } from "../core/outline.js";
import { baseName } from "../core/paths.js";
import { namesOf, probeOf } from "./probes.js";
import { Unit } from "./unit.js";
import { UnitCache } from "./unit-cache.js";

/** Thrown when something has yet to be read. There is one, since its stack is of no use and costs time. */
const PENDING = new Error("Internal error: a file was needed outside Project.settle.");
const EMPTY: Outline = { symbols: [], imports: [], exports: [], chunks: [] };

const byName = pathLookup(baseName);
const byLongName = pathLookup((path) => namesOf(path).at(-1) ?? "");

export interface Files {
  outlines(files: readonly CorpusFile[]): Promise<Outline[]>;
  text(file: CorpusFile): Promise<string>;
  /** Keeps units from one project to the next, since an edited file needs the same ones each time. */
  shelf?: { get(file: CorpusFile): Unit | undefined; put(unit: Unit): void };
  pause?(): Promise<void>;
}

/**
 * A corpus as linking sees it. Its calls are synchronous: one that needs something unread gives up, and
 * `settle` reads what was wanted and starts again. Everything that is looked at is noted in `probes`.
 */
export class Project {
  probes = new Set<number>();
  readonly #units = new UnitCache();
  readonly #texts = new Map<string, string>();
  readonly #memos = new Map<string, { value: unknown; probes: Set<number> }>();
  readonly #wanted = { units: new Set<CorpusFile>(), texts: new Set<CorpusFile>() };
  readonly #byFolder = new Map<string, string[]>();
  readonly #byName = new Map<string, string[]>();
  readonly #lookups = new Map<unknown, (name: string) => CorpusFile[]>();

  constructor(
    private readonly corpus: Files,
    readonly files: readonly CorpusFile[],
    /** Whether a file's outline is to be had. The others are taken as empty. */
    readonly isOutlined: (file: CorpusFile) => boolean,
    readonly warn: (message: string) => void,
  ) {}

  file(path: string): CorpusFile {
    return required(findPath(this.files, path), path);
  }

  has(path: string): boolean {
    this.probes.add(probeOf.file(path));
    return findPath(this.files, path) !== undefined;
  }

  /** The files directly in a folder. */
  filesIn(folder: string): readonly string[] {
    this.probes.add(probeOf.folder(folder));
    return getOrCreate(this.#byFolder, folder, () => filesIn(this.files, folder).map(({ path }) => path));
  }

  filesNamed(name: string): readonly string[] {
    this.probes.add(probeOf.name(name));
    return getOrCreate(this.#byName, name, () => {
      const lookup = name.includes("/") ? byLongName : byName;
      return getOrCreate(this.#lookups, lookup, () => lookup(this.files))(name).map(({ path }) => path);
    });
  }

  /** One that the last `settle` has used. */
  unitAtHand(path: string): Unit {
    return required(this.#units.get(path), `the unit of ${path}`);
  }

  unit(path: string): Unit {
    this.probes.add(probeOf.file(path));
    return this.#units.get(path) ?? (this.units([path])[0] as Unit);
  }

  /** For paths from `filesIn` or `filesNamed`, whose probes cover them. */
  units(paths: readonly string[]): Unit[] {
    const known = (file: CorpusFile): Unit | undefined => {
      const unit = this.isOutlined(file) ? this.corpus.shelf?.get(file) : new Unit(file, EMPTY);
      return unit && this.#units.add(unit);
    };
    return this.#read(paths, (path) => this.#units.get(path) ?? known(this.file(path)), this.#wanted.units);
  }

  /** For paths that `has`, `filesIn` or `filesNamed` has given. */
  texts(paths: readonly string[]): string[] {
    return this.#read(paths, (path) => this.#texts.get(path), this.#wanted.texts);
  }

  /** Computes a value once. Whoever uses it depends on all that it looked at. The key decides the type. */
  memo<T>(key: string, compute: () => T): T {
    const outer = this.probes;
    let memo = this.#memos.get(key);
    if (!memo) {
      this.probes = new Set();
      try {
        memo = { value: compute(), probes: this.probes };
      } finally {
        this.probes = outer;
      }
      this.#memos.set(key, memo);
    }
    for (const probe of memo.probes) outer.add(probe);
    return memo.value as T;
  }

  /** Inside `settle`: goes on past something unread, so that one round finds all that is wanted. */
  attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (error !== PENDING) throw error;
    }
  }

  /** Runs `compute` until it has all that it needs. `probes` are then those of its last run. */
  async settle<T>(compute: () => T): Promise<T> {
    // A memo would keep its units alive.
    if (this.#units.nextTurn()) this.#memos.clear();
    for (;;) {
      this.probes = new Set();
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
    for (const [index, outline] of (await this.corpus.outlines(outlined)).entries()) {
      const unit = this.#units.add(new Unit(outlined[index] as CorpusFile, outline));
      this.corpus.shelf?.put(unit);
      await this.corpus.pause?.();
    }
    for (const file of texts) this.#texts.set(file.path, await this.corpus.text(file));
    units.clear();
    texts.clear();
  }
}
