import { getOrCreate, groupBy } from "../../core/collections.js";
import { baseName, folderOf } from "../../core/paths.js";
import { type Linker, type Module, OUTSIDE, OUTSIDE_MODULE } from "../linker.js";
import { pathFrom } from "../locations.js";
import { goFoldersOf } from "../manifests/go-mod.js";
import type { Project } from "../project.js";
import type { Entity, Unit } from "../unit.js";

interface GoPackage extends Module {
  name: string | undefined;
  member(name: string): Entity | undefined;
}

/** Of files that define one name for different platforms, those for 64-bit Linux are taken first. */
const OTHER_PLATFORM =
  /_(windows|darwin|ios|android|plan9|js|wasm|wasip1|aix|solaris|illumos|zos|\w*bsd|dragonfly|386|arm\w*|mips\w*|ppc\w*|s390x|riscv64|loong64|nonlinux|nonunix|others?|stubs?)[_.]/;

const PREDECLARED =
  /^(_|any|append|bool|byte|cap|close|copy|delete|error|false|float\d+|u?int\d*|len|make|new|nil|panic|rune|string|true|uintptr)$/;

export const go: Linker = {
  locate: ({ project }, unit, { source }) => packageAt(project, unit, source) ?? OUTSIDE_MODULE,
  ambient: ({ project }, unit, name) =>
    packageOf(project, unit).member(name) ??
    (PREDECLARED.test(name) ? undefined : packageNamed(project, unit, name)) ??
    OUTSIDE,
  memberElsewhere: ({ project }, type, name, user) => {
    const isNeighbour = folderOf(user.path) === folderOf(type.unit.path) && isTest(user.path);
    return packageIn(project, folderOf(type.unit.path), type.unit.outline.namespace, isNeighbour).member(
      `${type.name}.${name}`,
    );
  },
  needsSelf: true,
};

function isTest(path: string): boolean {
  return path.endsWith("_test.go");
}

function packageOf(project: Project, { path, outline }: Unit): GoPackage {
  return packageIn(project, folderOf(path), outline.namespace, isTest(path));
}

/** A package need not be named after its folder, which is all that an outline can go by. */
function packageNamed(project: Project, unit: Unit, name: string): GoPackage | undefined {
  return unit.outline.imports
    .map(({ source }) => packageAt(project, unit, source))
    .find((each) => each?.name === name);
}

function packageAt(project: Project, unit: Unit, source: string): GoPackage | undefined {
  const home = folderOf(unit.path);
  const found = project.memo(`go import ${home}\0${source}`, () => {
    const folders = source.startsWith(".")
      ? [pathFrom(home, source)]
      : goFoldersOf(project, unit.path, source);
    const folder = folders.find((each) => sourcesIn(project, each, false).length > 0);
    if (folder === undefined) return undefined;
    // A folder can also hold programs that the build ignores, such as generators.
    const names = project.units(sourcesIn(project, folder, false)).map(({ outline }) => outline.namespace);
    return {
      folder,
      name: names.find((name) => name === baseName(folder)) ?? names.find((name) => name !== "main"),
    };
  });
  return found && packageIn(project, found.folder, found.name, found.folder === home);
}

function sourcesIn(project: Project, folder: string, withTests: boolean): string[] {
  return project.filesIn(folder).filter((path) => path.endsWith(".go") && (withTests || !isTest(path)));
}

function packageIn(
  project: Project,
  folder: string,
  name: string | undefined,
  withTests: boolean,
): GoPackage {
  return project.memo(`go package ${folder}\0${name} ${withTests}`, () => {
    const units = project
      .units(sourcesIn(project, folder, withTests))
      .filter(({ outline }) => outline.namespace === name)
      .sort(
        (a, b) =>
          Number(OTHER_PLATFORM.test(baseName(a.path))) - Number(OTHER_PLATFORM.test(baseName(b.path))),
      );
    const byName = groupBy(
      units.flatMap(({ entities }) => [...entities.values()]),
      (entity) => entity.name,
    );
    const members = new Map<string, Entity | undefined>();
    const find = (member: string): Entity | undefined => {
      const [first, ...variants] = byName.get(member) ?? [];
      return first && variants.length > 0 ? { ...first, variants } : first;
    };
    const paths = units
      .map(({ path }) => path)
      .filter((path) => !isTest(path))
      .sort();
    return { name, paths, member: (member) => getOrCreate(members, member, () => find(member)) };
  });
}
