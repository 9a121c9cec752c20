import type { Import } from "../../core/outline.js";
import { isWithin } from "../../core/paths.js";
import type { Global } from "../linker.js";
import { projectFolderOf, usingItemsOf } from "../manifests/csproj.js";
import type { Declarer, Project } from "../project.js";
import { lastName, outerName, type Unit } from "../unit.js";
import { hashesOf, type Namespaces, pathsIn, prefixesOf } from "./namespaces.js";

/** The global name under which the files with a `global using` are indexed. */
const GLOBAL_USING = "global using";

/**
 * What one namespace of a file can name without a qualifier, through its own `using` lines and its project's.
 */
export interface Scope {
  /** The namespace and those that enclose it, from the innermost to the global namespace. */
  around: string[];
  /** The groups of namespaces in which a type is looked for, in order. */
  tiers: Namespaces[];
  extensions: Namespaces;
  aliases: Map<string, string>;
  /** The types of `using static`. */
  staticSources: string[];
}

export function scopeIn(project: Project, unit: Unit, namespace: string): Scope {
  return project.memo(`csharp scope ${namespace} ${unit.path}`, () => {
    const [imported, aliases] = [new Set<string>(), new Map<string, string>()];
    for (const { source, names } of [...projectUsings(project, unit), ...unit.outline.imports]) {
      for (const { name, alias } of names) {
        if (name === "*") imported.add(source);
        else aliases.set(alias ?? name, within(source, name));
      }
    }
    const [sources, around] = [[...imported], [...prefixesOf(namespace), ""]];
    const isType = (path: string): boolean => {
      const declarers = declarersOf(project, lastName(path));
      return (
        declarers.length > 0 &&
        qualifiedTiers(around, path).some((tier) => pathsIn(declarers, tier).length > 0)
      );
    };
    // A `using` inside a namespace can be relative to that namespace.
    const relative = prefixesOf(namespace).flatMap((outer) => sources.map((source) => within(outer, source)));
    return {
      around,
      tiers: [...around.map((each) => [each]), sources, relative].map(hashesOf),
      extensions: hashesOf([...around, ...sources].map(extending)),
      aliases,
      staticSources: sources.filter((source) => prefixesOf(source).some(isType)),
    };
  });
}

/**
 * Lists where to look for the last part of a dotted name, which can be relative to any enclosing namespace.
 */
export function qualifiedTiers(around: readonly string[], path: string): Namespaces[] {
  return around.map((each) => hashesOf([within(each, outerName(path))]));
}

export function globalUsingsOf({ outline }: Unit): Global[] {
  const usings = outline.imports
    .filter(({ isGlobal }) => isGlobal)
    .map(({ source, names }) => [source, names]);
  return usings.length > 0 ? [{ name: GLOBAL_USING, namespace: "", details: JSON.stringify(usings) }] : [];
}

export function declarersOf(project: Project, name: string): readonly Declarer[] {
  return project.declarers("csharp", name, `${name}.cs`);
}

export function within(outer: string, name: string): string {
  return outer === "" || name === "" ? outer + name : `${outer}.${name}`;
}

/** Extension methods are indexed separately from a namespace's types. */
export function extending(namespace: string): string {
  return `this ${namespace}`;
}

function projectUsings(project: Project, unit: Unit): Import[] {
  const home = projectFolderOf(project, unit.path);
  return project.memo(`csharp usings ${home}`, () => {
    const paths = pathsIn(
      project.declarers("csharp", GLOBAL_USING, "GlobalUsings.cs"),
      hashesOf([""]),
    ).filter((path) => isWithin(path, home) && projectFolderOf(project, path) === home);
    const written = project.units(paths).flatMap(({ outline }) => outline.imports);
    return [...usingItemsOf(project, home), ...written.filter(({ isGlobal }) => isGlobal)];
  });
}
