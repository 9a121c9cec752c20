import { isCapitalised, lowerFirst } from "../../core/naming.js";
import { firstOf, type Linker, type Meaning, OUTSIDE, OUTSIDE_MODULE, type Resolver } from "../linker.js";
import { type Entity, symbolsOf, type Unit } from "../unit.js";
import { fileEndingIn, fileModule, type Lookup, unqualifiedIn } from "./file-modules.js";
import { termAt } from "./namespaces.js";

/** Constructors and fields are named without their types. */
function definedIn(unit: Unit, name: string): Entity | undefined {
  return unqualifiedIn(unit, name, (owner) => owner !== "module");
}

/** Opened modules are searched too, since an outline does not distinguish `include` from `open`. */
const inModule: Lookup = (resolver, unit, name) => definedIn(unit, name) ?? resolver.topLevel(unit, name);

/** A file is a module of the same name. An implementation is preferred to an interface. */
function moduleNamed(resolver: Resolver, user: Unit, name: string): Meaning | undefined {
  if (!isCapitalised(name)) return undefined;
  const stem = lowerFirst(name);
  return firstOf([`${stem}.ml`, `${name}.ml`, `${stem}.mli`], (file) => {
    const path = fileEndingIn(resolver.project, user, file);
    return path === undefined ? undefined : fileModule(resolver, path, inModule);
  });
}

export const ocaml: Linker = {
  locate(resolver, unit, { source }): Meaning {
    const [first = "", ...rest] = source.split(".");
    const start = unit.entities.get(first) ?? moduleNamed(resolver, unit, first);
    const found = rest.reduce<Meaning | undefined>((owner, name) => resolver.member(owner, name), start);
    // Dune wraps a library's files in a module that has no file.
    const module = found ?? (start ? undefined : moduleNamed(resolver, unit, rest.at(-1) ?? ""));
    return typeof module === "object" ? module : OUTSIDE_MODULE;
  },
  term(resolver, unit, index, usual): Meaning | undefined {
    const found = usual();
    const [name, receiver] = termAt(unit, index);
    // In `module Cart = Cart`, the second `Cart` is a file.
    const isOwnAlias =
      typeof found === "object" && "unit" in found && symbolsOf(found)[0]?.signature.endsWith(`= ${name}`);
    if (isOwnAlias) return moduleNamed(resolver, unit, name) ?? found;
    if (found !== undefined || receiver < 0) return found;
    return resolver.term(unit, receiver) === undefined ? moduleNamed(resolver, unit, name) : undefined;
  },
  ambient: (resolver, unit, name) =>
    definedIn(unit, name) ?? moduleNamed(resolver, unit, name) ?? (isCapitalised(name) ? undefined : OUTSIDE),
  needsSelf: true,
  findsMembersAlone: true,
};
