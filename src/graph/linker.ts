import type { Import } from "../core/outline.js";
import type { Project } from "./project.js";
import type { Entity, Unit } from "./unit.js";

/** What an import names: a file, a package or the like. */
export interface Module {
  paths: readonly string[];
  /** Set when the paths were found by their names alone. */
  isGuessed?: boolean;
  /** Set for a Go package, which consists of the files in one folder that declare the same name. */
  isPackage?: boolean;
  /** Set for the value of a field that is not a symbol. */
  isField?: boolean;
  member(name: string): Meaning | undefined;
  /** Returns what a call of the module itself runs, as with `module.exports = Cart`. */
  callee?(): Meaning | undefined;
}

/**
 * `OUTSIDE` is something that the corpus does not define. `OPAQUE` is a member of such a thing,
 * whose type could be anything.
 */
export const OUTSIDE = "outside";
export const OPAQUE = "opaque";

/** What a name resolves to. An undefined meaning is unknown, and is later guessed by name. */
export type Meaning = Entity | Module | typeof OUTSIDE | typeof OPAQUE;

/** A dependency or the standard library. */
export const OUTSIDE_MODULE: Module = { paths: [], member: () => OUTSIDE };

export function isEntity(meaning: Meaning | undefined): meaning is Entity {
  return typeof meaning === "object" && "unit" in meaning;
}

export function isModule(meaning: Meaning | undefined): meaning is Module {
  return typeof meaning === "object" && "paths" in meaning;
}

/** Returns the first meaning inside the corpus or, if there is none, the first meaning outside it. */
export function firstOf<T>(items: Iterable<T>, find: (item: T) => Meaning | undefined): Meaning | undefined {
  let outside: Meaning | undefined;
  for (const item of items) {
    const meaning = find(item);
    if (typeof meaning === "object" && meaning !== OUTSIDE_MODULE) return meaning;
    outside ??= meaning;
  }
  return outside;
}

/** A name that other files can use without naming the file that declares it. */
export interface Global {
  name: string;
  namespace: string;
  /**
   * Anything else that lookups depend on and that is not in the file's public interface,
   * such as parts of a signature.
   */
  details?: string;
}

/** The lookups that a linker can build on. */
export interface Resolver {
  readonly project: Project;
  /** Every name that was looked up. A change to any other name, in any file, cannot affect the results. */
  readonly names: Set<string>;
  term(unit: Unit, index: number): Meaning | undefined;
  member(owner: Meaning | undefined, name: string): Meaning | undefined;
  /** Resolves a top-level name of a file, whether it is defined or imported there. */
  topLevel(unit: Unit, name: string): Meaning | undefined;
  locate(unit: Unit, from: Import): Meaning | undefined;
  /** Memoises a lookup. A recursive lookup of the same key finds nothing. */
  once(subject: object, key: string | number, find: () => Meaning | undefined): Meaning | undefined;
}

/** How one family of languages finds what a file does not define itself. */
export interface Linker {
  /** Resolves an import. Returns undefined if it points into the corpus but finds nothing. */
  locate(resolver: Resolver, unit: Unit, from: Import): Meaning | undefined;
  /** Replaces the default lookup of a term. It can fall back on `usual`. */
  term?(resolver: Resolver, unit: Unit, index: number, usual: () => Meaning | undefined): Meaning | undefined;
  /** Resolves a name that the file neither defines nor imports. `owner` is the enclosing type or module. */
  ambient?(resolver: Resolver, unit: Unit, name: string, owner: string): Meaning | undefined;
  /** Finds a member that is defined outside its type's file. `user` is the file being linked. */
  memberElsewhere?(resolver: Resolver, type: Entity, name: string, user: Unit): Entity | undefined;
  /** Lists the global names by which `Project.declarers` finds the file. */
  globalsOf?(unit: Unit): Global[];
  /** Whether everything that this linker finds in other files is `guessed`. */
  isGuesswork?: boolean;
  /** Whether a member can be found without a lookup of its type's name. */
  findsMembersAlone?: boolean;
  /** Whether members must be accessed through `this` or an equivalent. */
  needsSelf?: boolean;
  /** Whether an imported name can be a module with a file of its own. */
  importsModules?: boolean;
}
