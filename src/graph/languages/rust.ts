import type { Import } from "../../core/outline.js";
import { qualifiedName } from "../../core/outline.js";
import { baseName, folderOf, joinPath, stemOf } from "../../core/paths.js";
import { type Linker, type Meaning, type Module, OUTSIDE, OUTSIDE_MODULE, type Resolver } from "../linker.js";
import { pathFrom } from "../locations.js";
import { crateRootOf } from "../manifests/cargo.js";
import type { Project } from "../project.js";
import { lastName, outerName, symbolsOf, type Unit } from "../unit.js";

const OWNS_ITS_FOLDER = /^(mod|lib|main)\.rs$/;
/** `#[path]` attributes can make a file its own ancestor. */
const MAX_LEVELS = 32;

export const rust: Linker = {
  locate(resolver, unit, from): Meaning | undefined {
    const around = unit.moduleAround(from.line);
    const inline = around ? qualifiedName(around) : "";
    const declared = declaredModule(from);
    if (declared !== undefined) return childOf(resolver, unit, inline, declared);
    const [first = "", ...rest] = from.source.replace(/^::/, "").split("::");
    const start = moduleOf(resolver, unit, inline).member(first) ?? crateNamed(resolver, unit, first);
    return rest.reduce(
      (owner, name) =>
        owner === OUTSIDE_MODULE || owner === OUTSIDE ? OUTSIDE_MODULE : resolver.member(owner, name),
      start ?? (first === "super" ? undefined : OUTSIDE_MODULE),
    );
  },
  ambient(resolver, unit, name, owner): Meaning | undefined {
    if (name === "super") {
      const around = unit.entities.get(owner);
      const isInline = around && symbolsOf(around).some(({ kind }) => kind === "module");
      return moduleOf(resolver, unit, isInline ? owner : "").member(name);
    }
    // Macros are in scope without an import.
    return crateNamed(resolver, unit, name) ?? (name.includes("_") ? undefined : OUTSIDE);
  },
  memberElsewhere: (_resolver, type, name, user) => {
    const key = `${lastName(type.name)}.${name}`;
    return (
      type.unit.entities.get(key) ??
      (user.entities.has(lastName(type.name)) ? undefined : user.entities.get(key))
    );
  },
  needsSelf: true,
  importsModules: true,
};

/** Returns `walk` for the import that represents `mod walk;`. */
function declaredModule({ source, names: [first] }: Import): string | undefined {
  return first?.name === "*" && source === `self::${first.alias}` ? first.alias : undefined;
}

/** Represents a file or, with `inline`, a module that is defined inline in it. */
function moduleOf(resolver: Resolver, unit: Unit, inline = ""): Module {
  const member = (name: string): Meaning | undefined => {
    if (name === "self") return module;
    resolver.names.add(name);
    if (name !== "super") return unit.entities.get(`${inline}.${name}`) ?? resolver.topLevel(unit, name);
    const parent = inline === "" ? parentOf(resolver.project, unit) : unit;
    return parent && moduleOf(resolver, parent, outerName(inline));
  };
  const module = { paths: [unit.path], member };
  return module;
}

function crateNamed(resolver: Resolver, unit: Unit, name: string): Module | undefined {
  const { project } = resolver;
  if (name !== "crate") {
    const path = crateRootOf(project, unit.path, name);
    return path === undefined ? undefined : moduleOf(resolver, project.unit(path));
  }
  let root = unit;
  for (let level = 0; level < MAX_LEVELS; level++) root = parentOf(project, root) ?? root;
  return moduleOf(resolver, root);
}

function childOf(resolver: Resolver, unit: Unit, inline: string, name: string): Module | undefined {
  const { project } = resolver;
  const folder = folderOf(unit.path);
  const declaration = unit.entities.get(inline === "" ? name : `${inline}.${name}`);
  const given = (declaration ? symbolsOf(declaration) : []).flatMap(
    ({ signature }) => /\bpath ?= ?"([^"]+)"/.exec(signature)?.[1] ?? [],
  );
  // Any file can be the root of a test or a program, and a root owns its folder.
  const homes = OWNS_ITS_FOLDER.test(baseName(unit.path))
    ? [folder]
    : [joinPath(folder, stemOf(unit.path)), folder];
  const places = homes.map((home) => pathFrom(home, ...inline.split("."), name.replace(/^r#/, "")));
  const path = [
    ...given.map((each) => pathFrom(folder, each)),
    ...places.flatMap((place) => [`${place}.rs`, `${place}/mod.rs`]),
  ].find((each) => project.has(each));
  return path === undefined ? undefined : moduleOf(resolver, project.unit(path));
}

/** Finds the file that has this file's `mod` line. A crate's root has none. */
function parentOf(project: Project, { path }: Unit): Unit | undefined {
  return project.memo(`rust parent ${path}`, () => {
    if (/^(lib|main)\.rs$/.test(baseName(path))) return undefined;
    const place = baseName(path) === "mod.rs" ? folderOf(path) : path.slice(0, -".rs".length);
    const folder = folderOf(place);
    const usual = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => joinPath(folder, name))];
    const declares = (each: Unit): boolean =>
      each.path !== path && each.outline.imports.some((from) => declaredModule(from) === baseName(place));
    const present = usual.filter((each) => project.has(each)).map((each) => project.unit(each));
    const others = (): Unit[] =>
      project.units(project.filesIn(folder).filter((each) => each.endsWith(".rs")));
    return present.find(declares) ?? others().find(declares) ?? present[0];
  });
}
