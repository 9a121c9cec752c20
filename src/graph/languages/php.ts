import { isCapitalised } from "../../core/naming.js";
import { folderOf } from "../../core/paths.js";
import { BARE } from "../../core/uses.js";
import {
  isEntity,
  type Linker,
  type Meaning,
  type Module,
  OPAQUE,
  OUTSIDE,
  OUTSIDE_MODULE,
  type Resolver,
} from "../linker.js";
import { pathFrom, plainModule, upwardsFrom } from "../locations.js";
import { autoloadPathsOf } from "../manifests/composer.js";
import type { Project } from "../project.js";
import { type Entity, isType, outerName, symbolsOf, type Unit } from "../unit.js";
import {
  entitiesIn,
  firstSymbolOf,
  hashesOf,
  MAX_CHAIN,
  memberOfAny,
  namespaceAt,
  namespaceOf,
  nearestPath,
  pathsIn,
  supertypesOf,
  termAt,
} from "./namespaces.js";

const PROMOTED = /\b(?:(?:public|protected|private|readonly)(?:\(set\))? )+\??([\w\\]*)[^ ,$]* ?\$(\w+)/g;

/**
 * A name is found wherever it is declared, which covers Composer's `classmap` and `files`, and code without an
 * autoloader. Composer's rules decide between several files that declare one class.
 */
export const php: Linker = {
  locate(resolver, unit, { source, names }): Module {
    const { project } = resolver;
    if (names[0]?.name === "*") return includedFile(project, unit, source);
    const member = (name: string): Meaning =>
      declared(resolver, unit, `${source}\\${name}`) ?? unreadFile(project, source, name) ?? OUTSIDE;
    return { paths: [], member };
  },
  term(resolver, unit, index, usual): Meaning | undefined {
    const [name, receiver, owner = ""] = termAt(unit, index);
    if (receiver !== BARE) {
      const found = usual();
      return found === undefined && receiver >= 0
        ? promotedProperty(resolver, resolver.term(unit, receiver), name)
        : found;
    }
    if (name.startsWith("$")) return OPAQUE;
    // A library's function can return anything.
    return lookUp(resolver, unit, name, owner) ?? (isCapitalised(split(name).name) ? OUTSIDE : OPAQUE);
  },
  // A trait's members come before those of the parent class and of interfaces.
  memberElsewhere: (resolver, type, name) =>
    memberOfAny(resolver, supertypesOf(resolver, type).filter(isTrait), name),
  globalsOf: (unit) =>
    [...unit.entities.values()]
      .filter(({ name }) => !name.includes("."))
      .flatMap((entity) =>
        symbolsOf(entity).map(({ line, signature }) => ({
          name: entity.name,
          namespace: /^\\?define\b/.test(signature) ? "" : namespaceAt(unit, line),
          details: `${isTrait(entity) ? "trait" : ""}${[...promotedBy(unit.entities.get(`${entity.name}.__construct`))]}`,
        })),
      ),
  needsSelf: true,
  importsModules: true,
};

function lookUp(resolver: Resolver, unit: Unit, spelling: string, owner: string): Entity | undefined {
  if (spelling.startsWith("\\")) return declared(resolver, unit, spelling);
  const namespace = namespaceOf(unit, owner);
  const [first = "", ...rest] = spelling.split("\\");
  resolver.names.add(first);
  if (first === "namespace") return declared(resolver, unit, [namespace, ...rest].join("\\"));
  // A `use` applies to its own namespace. Outside a class, the code's namespace is
  // unknown, so any `use` is accepted.
  const alias = unit.aliases
    .get(first)
    ?.find(({ from }) => owner === "" || namespaceAt(unit, from.line) === namespace);
  if (alias) return declared(resolver, unit, [alias.from.source, alias.name, ...rest].join("\\"));
  const own = declared(resolver, unit, `${namespace}\\${spelling}`);
  if (own || rest.length > 0) return own;
  // Functions and constants fall back on the global namespace, and classes do not.
  const global = declared(resolver, unit, spelling);
  return global && !isType(global) ? global : undefined;
}

/** A property declared by a constructor parameter is not a symbol, but its members are those of its type. */
function promotedProperty(resolver: Resolver, owner: Meaning | undefined, name: string): Module | undefined {
  let initializer = resolver.member(owner, "__construct");
  for (let steps = 0; isEntity(initializer) && steps < MAX_CHAIN; steps++) {
    const { unit } = initializer;
    const [className, type] = [outerName(initializer.name), promotedBy(initializer).get(name)];
    if (type !== undefined)
      return { paths: [], member: (each) => resolver.member(lookUp(resolver, unit, type, className), each) };
    const subtype = unit.entities.get(className);
    initializer = subtype && memberOfAny(resolver, supertypesOf(resolver, subtype), "__construct");
  }
  return undefined;
}

/** Maps each property that a constructor declares to its type. */
function promotedBy(initializer: Entity | undefined): Map<string, string> {
  const parameters = initializer ? firstSymbolOf(initializer).signature.matchAll(PROMOTED) : [];
  return new Map(Array.from(parameters, ([, type = "", name = ""]) => [name, type]));
}

export function declared(resolver: Resolver, user: Unit, qualifiedName: string): Entity | undefined {
  const { project } = resolver;
  const { namespace, name } = split(qualifiedName);
  let paths = pathsIn(project.declarers("php", name, `${name}.php`), hashesOf([namespace]));
  if (paths.length > 1 && !paths.includes(user.path)) {
    const loaded = autoloadedAmong(project, paths, namespace, name);
    if (loaded.length > 0) paths = loaded;
  }
  return entitiesIn(resolver, nearestPath(user, paths), name)[0];
}

/** Finds a class's file that has no outline, as happens in a partial graph. */
function unreadFile(project: Project, namespace: string, name: string): Module | undefined {
  const unread = project.filesNamed(`${name}.php`).filter((path) => !project.isOutlined(project.file(path)));
  const [path] = unread.length > 0 ? autoloadedAmong(project, unread, namespace, name) : [];
  return path === undefined ? undefined : plainModule(path, false);
}

function autoloadedAmong(
  project: Project,
  paths: readonly string[],
  namespace: string,
  name: string,
): string[] {
  return autoloadPathsOf(project, namespace === "" ? name : `${namespace}\\${name}`).filter((path) =>
    paths.includes(path),
  );
}

/**
 * A path that is not relative to the file is relative to the running script,
 * which is probably in a folder above.
 */
function includedFile(project: Project, unit: Unit, source: string): Module {
  const home = folderOf(unit.path);
  const path = (source.startsWith(".") ? [home] : upwardsFrom(home))
    .map((folder) => pathFrom(folder, source))
    .find((each) => project.has(each));
  return path === undefined ? OUTSIDE_MODULE : plainModule(path, false);
}

function split(qualifiedName: string): { namespace: string; name: string } {
  const last = qualifiedName.lastIndexOf("\\");
  const namespace = qualifiedName.slice(0, Math.max(last, 0)).replace(/^\\/, "");
  return { namespace, name: qualifiedName.slice(last + 1) };
}

function isTrait(entity: Entity): boolean {
  const { kind, signature, name } = firstSymbolOf(entity);
  return kind === "interface" && signature.includes(`trait ${name}`);
}
