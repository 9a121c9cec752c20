import { isModule, type Linker, type Meaning, type Module, OUTSIDE, OUTSIDE_MODULE } from "../linker.js";
import { nearestTo } from "../locations.js";
import type { Project } from "../project.js";
import type { Entity, Unit } from "../unit.js";

const TYPE_NAME = /^\p{Lu}/u;
/** The first part of a qualified name. Any other word in lower case is a variable or a method. */
const DOMAIN = /^(com|org|net|io|dev|edu|java|javax|jakarta|jdk|sun)$/;

export const java: Linker = {
  locate(resolver, unit, { source, names }): Meaning | undefined {
    const found = source
      .split(".")
      .reduce<Meaning | undefined>(
        (owner, name) => resolver.member(owner, name),
        qualifier(resolver.project, unit, ""),
      );
    if (!isModule(found)) return typeof found === "string" ? OUTSIDE_MODULE : found;
    const isWildcard = names[0]?.name === "*";
    return {
      paths: [],
      member: (name) => typeIn(resolver.project, unit, source, name) ?? (isWildcard ? undefined : OUTSIDE),
    };
  },
  ambient: ({ project }, unit, name) =>
    typeIn(project, unit, unit.outline.namespace ?? "", name) ??
    (DOMAIN.test(name) ? qualifier(project, unit, name) : OUTSIDE),
};

/** The leading part of a qualified name. Whether such a package exists shows only when a type follows. */
function qualifier(project: Project, user: Unit, prefix: string): Module {
  return {
    paths: [],
    member: (name) =>
      TYPE_NAME.test(name)
        ? (typeIn(project, user, prefix, name) ?? OUTSIDE)
        : qualifier(project, user, prefix === "" ? name : `${prefix}.${name}`),
  };
}

/** A public type lies in a file of its name. The folders need not match the package. */
function typeIn(project: Project, user: Unit, pack: string, name: string): Entity | undefined {
  if (!TYPE_NAME.test(name)) return undefined;
  const paths = project.memo(`java type ${pack} ${name}`, () =>
    project
      .units(["java", "kt", "scala"].flatMap((extension) => project.filesNamed(`${name}.${extension}`)))
      .filter(({ outline }) => (outline.namespace ?? "") === pack)
      .map(({ path }) => path),
  );
  return project.units(nearestTo(user.path, paths).slice(0, 1))[0]?.entities.get(name);
}
