import { getOrCreate } from "../../core/collections.js";
import { baseName, folderOf } from "../../core/paths.js";
import { dependencyKey } from "../dependency-keys.js";
import { type Linker, type Module, OUTSIDE, OUTSIDE_MODULE } from "../linker.js";
import { pathFrom } from "../locations.js";
import { goFoldersOf } from "../manifests/go-mod.js";
import { marksOf, symbolWithMark } from "../marks.js";
import { hashOf } from "../names.js";
import type { Project } from "../project.js";
import type { Entity, Target, Unit } from "../unit.js";

interface GoPackage extends Module {
  folder: string;
  /** The hash of the package's name. */
  name: number;
  member(name: string): Entity | undefined;
}

/** If several files define a name for different platforms, those for 64-bit Linux are preferred. */
const OTHER_PLATFORM =
  /_(windows|darwin|ios|android|plan9|js|wasm|wasip1|aix|solaris|illumos|zos|\w*bsd|dragonfly|386|arm\w*|mips\w*|ppc\w*|s390x|riscv64|loong64|nonlinux|nonunix|others?|stubs?)[_.]/;

const PREDECLARED =
  /^(_|any|append|bool|byte|cap|close|copy|delete|error|false|float\d+|u?int\d*|len|make|new|nil|panic|rune|string|true|uintptr)$/;

export const go: Linker = {
  locate({ project }, unit, { source, names }): Module {
    const found = packageAt(project, unit, source);
    // An import for its side effects mentions each of the package's files.
    if (found && names.length === 0) project.dependencyKeys.add(dependencyKey.folder(found.folder));
    return found ?? OUTSIDE_MODULE;
  },
  ambient: ({ project }, unit, name) =>
    packageOf(project, unit).member(name) ??
    (PREDECLARED.test(name) ? undefined : packageNamed(project, unit, name)) ??
    OUTSIDE,
  memberElsewhere: ({ project }, type, name, user) => {
    const isNeighbour = folderOf(user.path) === folderOf(type.unit.path) && isTest(user.path);
    return packageIn(project, folderOf(type.unit.path), marksOf(type.unit).namespace, isNeighbour).member(
      `${type.name}.${name}`,
    );
  },
  needsSelf: true,
};

export function isGoFile(path: string): boolean {
  return path.endsWith(".go");
}

/** Whether an import of the file's folder includes the file. */
export function isImportable(path: string): boolean {
  return isGoFile(path) && !isTest(path);
}

export function isTest(path: string): boolean {
  return path.endsWith("_test.go");
}

function platformRank(path: string): number {
  return Number(OTHER_PLATFORM.test(baseName(path)));
}

function packageOf(project: Project, unit: Unit): GoPackage {
  return packageIn(project, folderOf(unit.path), marksOf(unit).namespace, isTest(unit.path));
}

/** An outline assumes that a package is named after its folder. This finds the packages that are not. */
function packageNamed(project: Project, unit: Unit, name: string): GoPackage | undefined {
  return unit.outline.imports
    .map(({ source }) => packageAt(project, unit, source))
    .find((each) => each?.name === hashOf(name));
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
    const names = project.declarations(sourcesIn(project, folder, false)).map(({ namespace }) => namespace);
    const usual = hashOf(baseName(folder));
    return {
      folder,
      name: names.includes(usual) ? usual : (names.find((name) => name !== hashOf("main")) ?? 0),
    };
  });
  return found && packageIn(project, found.folder, found.name, found.folder === home);
}

function sourcesIn(project: Project, folder: string, withTests: boolean): string[] {
  return project.filesIn(folder, dependencyKey.package).filter(withTests ? isGoFile : isImportable);
}

/** A lookup reads only the first file that defines the name, as dozens of large files may define it for other platforms. */
function packageIn(project: Project, folder: string, name: number, withTests: boolean): GoPackage {
  return project.memo(`go package ${folder}\0${name} ${withTests}`, () => {
    const sources = sourcesIn(project, folder, withTests);
    const files = project
      .declarations(sources)
      .map((declarations, at) => ({ declarations, path: sources[at] as string }))
      .filter(({ declarations }) => declarations.namespace === name);
    const byPlatform = files.toSorted((a, b) => platformRank(a.path) - platformRank(b.path));
    const members = new Map<string, Entity | undefined>();
    const find = (member: string): Entity | undefined => {
      const mark = hashOf(member);
      let first: Entity | undefined;
      const variants: Target[] = [];
      for (const { declarations, path } of byPlatform) {
        const symbol = symbolWithMark(declarations.marks, mark);
        if (symbol < 0) continue;
        if (first) variants.push({ path, symbol, isType: declarations.types.includes(symbol) });
        else first = project.units([path])[0]?.entities.get(member);
      }
      return first && variants.length > 0 ? { ...first, variants } : first;
    };
    const paths = files.map(({ path }) => path).filter(isImportable);
    const member = (each: string): Entity | undefined => getOrCreate(members, each, () => find(each));
    return { folder, name, paths, isPackage: true, member };
  });
}
