import type { Import } from "../core/outline.js";
import { BARE, BASE, SELF, UNKNOWN } from "../core/uses.js";
import { linkerOf } from "./languages/registry.js";
import {
  firstOf,
  isEntity,
  isModule,
  type Meaning,
  type Module,
  OPAQUE,
  OUTSIDE,
  OUTSIDE_MODULE,
  type Resolver,
} from "./linker.js";
import type { Project } from "./project.js";
import { type Alias, type Entity, isMember, lastName, outerName, symbolsOf, type Unit } from "./unit.js";

/** Far more steps than real code needs, and far fewer than overflow the stack. */
const MAX_DEPTH = 150;

/**
 * Resolves names on behalf of one file. Files share nothing but the project, so a file's links never depend
 * on the order in which files are linked.
 */
export class NameResolver implements Resolver {
  readonly names = new Set<string>();
  readonly #known = new Map<object, Map<string | number, Meaning | undefined>>();
  #depth = 0;

  constructor(
    readonly project: Project,
    private readonly user: Unit,
  ) {}

  term(unit: Unit, index: number): Meaning | undefined {
    return this.once(unit, index, () => {
      const { term } = linkerOf(unit.file);
      const usual = (): Meaning | undefined => this.#term(unit, index);
      return term ? term(this, unit, index, usual) : usual();
    });
  }

  #term(unit: Unit, index: number): Meaning | undefined {
    const [name, receiver, owner = ""] = unit.outline.uses?.terms[index] ?? ["", UNKNOWN];
    if (receiver === UNKNOWN) return undefined;
    if (receiver === BARE) return this.#bare(unit, name, owner);
    if (receiver === SELF) return this.#self(unit, owner);
    if (receiver !== BASE) return this.member(this.term(unit, receiver), name);
    const self = this.#self(unit, owner);
    return isEntity(self) ? { paths: [], member: (each) => this.#inherited(self, each) } : undefined;
  }

  member(owner: Meaning | undefined, name: string): Meaning | undefined {
    if (owner === OUTSIDE) return OPAQUE;
    if (typeof owner !== "object") return undefined;
    this.names.add(name);
    return this.once(owner, name, () => {
      if (!isEntity(owner)) return owner.member(name);
      const { unit } = owner;
      // A type's own name means the type, and not its constructor.
      if (
        name === lastName(owner.name) &&
        symbolsOf(owner).some(({ kind }) => kind === "class" || kind === "enum") &&
        !linkerOf(unit.file).needsSelf
      )
        return owner;
      return (
        unit.entities.get(`${owner.name}.${name}`) ??
        linkerOf(unit.file).memberElsewhere?.(this, owner, name, this.user) ??
        this.#inherited(owner, name) ??
        firstOf(unit.typesOf(owner), (term) => this.member(this.term(unit, term), name)) ??
        this.#field(owner, name)
      );
    });
  }

  topLevel(unit: Unit, name: string): Meaning | undefined {
    this.names.add(name);
    return this.once(unit, name, () => {
      const own = unit.entities.get(name);
      const aliases = unit.aliases.get(name);
      // Rust's `mod walk;` is a symbol that represents an import.
      if (own && !(aliases && symbolsOf(own)[0]?.kind === "module")) return own;
      if (aliases) return firstOf(aliases, (alias) => this.imported(unit, alias)) ?? own;
      return firstOf(unit.wildcards, (from) => {
        const module = this.locate(unit, from);
        return module === OUTSIDE_MODULE || module === OUTSIDE ? undefined : this.member(module, name);
      });
    });
  }

  imported(unit: Unit, { from, name }: Alias): Meaning | undefined {
    const module = this.locate(unit, from);
    return name === "*" ? module : this.member(module, name);
  }

  locate(unit: Unit, from: Import): Meaning | undefined {
    return this.once(from, unit.path, () => linkerOf(unit.file).locate(this, unit, from));
  }

  once(subject: object, key: string | number, find: () => Meaning | undefined): Meaning | undefined {
    let known = this.#known.get(subject);
    if (known?.has(key) || this.#depth >= MAX_DEPTH) return known?.get(key);
    known ??= new Map();
    this.#known.set(subject, known.set(key, undefined));
    this.#depth++;
    try {
      const meaning = find();
      known.set(key, meaning);
      return meaning;
    } finally {
      this.#depth--;
    }
  }

  #bare(unit: Unit, name: string, owner: string): Meaning | undefined {
    const linker = linkerOf(unit.file);
    this.names.add(name);
    for (let scope = owner; scope !== ""; scope = outerName(scope)) {
      const found = linker.needsSelf
        ? unit.entities.get(`${scope}.${name}`)
        : this.member(this.#self(unit, scope), name);
      if (isEntity(found) && !(linker.needsSelf && isMember(found))) return found;
    }
    return this.topLevel(unit, name) ?? linker.ambient?.(this, unit, name, owner);
  }

  /** Go, Rust and C++ define members away from their type. */
  #self(unit: Unit, owner: string): Meaning | undefined {
    this.names.add(owner);
    return owner === "" ? undefined : (unit.entities.get(owner) ?? this.#bare(unit, lastName(owner), ""));
  }

  /** A field that is not a symbol cannot be mentioned, but the members of its value can. */
  #field({ unit, name: owner }: Entity, name: string): Module | undefined {
    const [term] = unit.typesOf({ name: `${owner}.${name}` });
    if (term === undefined) return undefined;
    return { paths: [], isField: true, member: (each) => this.member(this.term(unit, term), each) };
  }

  #inherited(subtype: Entity, name: string): Meaning | undefined {
    const { unit } = subtype;
    for (const term of unit.supertypesOf(subtype)) {
      const found = this.member(this.term(unit, term), name);
      if (isEntity(found) || (isModule(found) && found.isField)) return found;
    }
    return undefined;
  }
}
