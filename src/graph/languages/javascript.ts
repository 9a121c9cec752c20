import { folderOf } from "../../core/paths.js";
import { TAG_OWNER } from "../../core/uses.js";
import {
  firstOf,
  isEntity,
  isModule,
  type Linker,
  type Meaning,
  type Module,
  OUTSIDE,
  OUTSIDE_MODULE,
  type Resolver,
} from "../linker.js";
import { plainModule } from "../locations.js";
import { nuxtAppOf } from "../manifests/nuxt.js";
import { isBundlerConfig } from "../manifests/web-names.js";
import { type Entity, symbolsOf, type Unit } from "../unit.js";
import { autoImportsOf, componentOf } from "./auto-imports.js";
import { findScript } from "./javascript-files.js";
import { templateFrameOf } from "./templates.js";

export const javascript: Linker = {
  locate: (resolver, unit, { source }) => moduleAt(resolver, unit, source),
  ambient(resolver, unit, name, owner): Meaning | undefined {
    const { imports, exports } = unit.outline;
    const found = owner === TAG_OWNER ? component(resolver, unit, name) : autoImported(resolver, unit, name);
    // A script without imports or exports shares its globals with other scripts.
    return found ?? (imports.length + exports.length > 0 ? OUTSIDE : undefined);
  },
  needsSelf: true,
};

/**
 * Returns what other files' links can depend on besides a file's names: a config's text,
 * and what templates look for.
 */
export function webFrameOf(unit: Unit): unknown {
  return isBundlerConfig(unit.path) ? unit.file.hash : [templateFrameOf(unit), wrappedDefault(unit)?.name];
}

/** Finds `Cart` in `export default memo(Cart)` or `connect(select)(Cart)`. */
function wrappedDefault({ entities }: Unit): Entity | undefined {
  const exported = entities.get("default");
  const signature = exported ? (symbolsOf(exported)[0]?.signature ?? "") : "";
  return entities.get(
    /^export default (?!new |async |function\b).*\(([A-Z]\w*)(?:, \w+)?\)+$/.exec(signature)?.[1] ?? "",
  );
}

function moduleAt(resolver: Resolver, unit: Unit, source: string): Meaning | undefined {
  const { project } = resolver;
  // Bundlers allow a query, as in `./icon.svg?raw`.
  const specifier = source.replace(/\?.*/s, "");
  if (/^#(?:imports|components)$/.test(specifier) && nuxtAppOf(project, folderOf(unit.path))) {
    const find = specifier === "#imports" ? autoImported : component;
    return { paths: [], member: (name) => find(resolver, unit, name) ?? OUTSIDE };
  }
  const { paths, isInside, isGuessed } = project.memo(`script ${folderOf(unit.path)}\0${specifier}`, () =>
    findScript(project, unit.path, specifier),
  );
  if (paths.length === 0 && isInside) return undefined;
  if (isGuessed) return { paths, isGuessed, member: () => undefined };
  return paths.length === 0 ? OUTSIDE_MODULE : moduleOf(resolver, paths);
}

/** If each platform has a file, the first is `resolved` and the others are its variants. */
function moduleOf(resolver: Resolver, paths: readonly string[]): Module {
  const exported = (name: string): Meaning | undefined => {
    const found = paths.flatMap((path) => exportOf(resolver, resolver.project.unit(path), name) ?? []);
    const [first, ...variants] = new Set(found.filter(isEntity));
    return first && variants.length > 0 ? { ...first, variants } : (first ?? found[0]);
  };
  const module: Module = {
    paths,
    // In CommonJS the module and its default export are the same.
    member: (name) =>
      exported(name) ?? (name === "default" ? module : resolver.member(exported("default"), name)),
    callee: () => exported("default"),
  };
  return module;
}

function autoImported(resolver: Resolver, unit: Unit, name: string): Meaning | undefined {
  const { project } = resolver;
  return firstOf(autoImportsOf(project, unit.path, name), ([path, own]) =>
    exportOf(resolver, project.unit(path), own),
  );
}

function component(resolver: Resolver, unit: Unit, tag: string): Meaning | undefined {
  const found = componentOf(resolver.project, unit.path, tag);
  if (!found?.isGuessed) return found && moduleOf(resolver, [found.path]);
  return { ...plainModule(found.path, true), callee: () => undefined };
}

/** After Redux Toolkit's `const { add } = slice.actions`, a call of `add` runs the slice's reducer. */
function withReducer(creator: Meaning | undefined, { names }: Resolver): Meaning | undefined {
  // Reading a file's uses is costly, so only a destructured variable is examined.
  if (!isEntity(creator) || !/^[a-z ]*\{/.test(symbolsOf(creator)[0]?.signature ?? "")) return creator;
  const { unit } = creator;
  const { terms = [] } = unit.outline.uses ?? {};
  const holder = terms[terms[unit.typesOf(creator)[0] ?? -1]?.[1] ?? -1];
  const slice = holder?.[0] === "actions" ? terms[holder[1]]?.[0] : undefined;
  if (slice === undefined) return creator;
  names.add(slice);
  const reducer = unit.entities.get(`${slice}.${creator.name}`);
  return reducer ? { ...reducer, variants: [creator] } : creator;
}

/** Follows re-exports to where a name is defined. */
function exportOf(resolver: Resolver, unit: Unit, name: string): Meaning | undefined {
  return resolver.once(unit, `export ${name}`, () => {
    const [entry] = unit.exportsNamed(name);
    if (entry && entry.source === undefined) {
      // A lazy import also binds a `default`, which is not the file's own default export.
      if ((entry.local ?? name) !== "default")
        return withReducer(resolver.topLevel(unit, entry.local ?? name), resolver);
      resolver.names.add("default");
      const [exported, wrapped] = [unit.entities.get("default"), wrappedDefault(unit)];
      return exported && wrapped ? { ...exported, variants: [wrapped] } : exported;
    }
    if (entry?.source !== undefined) {
      const module = moduleAt(resolver, unit, entry.source);
      return entry.local === "*" ? module : resolver.member(module, entry.local ?? name);
    }
    const reexported = name === "default" ? [] : unit.exportsNamed("*");
    return firstOf(reexported, ({ source = "" }) => {
      const module = moduleAt(resolver, unit, source);
      const path = isModule(module) ? module.paths[0] : undefined;
      return path === undefined
        ? resolver.member(module, name)
        : exportOf(resolver, resolver.project.unit(path), name);
    });
  });
}
