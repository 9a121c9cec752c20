import { groupBy } from "../../core/collections.js";
import { baseName, folderOf, joinPath } from "../../core/paths.js";
import { pathFrom, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";
import { mapped } from "./patterns.js";
import { type Fields, fieldsOf, manifestAt, textsOf } from "./read.js";
import { type ScriptConfig, scriptConfigAt, type Value } from "./script-config.js";
import { BUNDLER_CONFIGS } from "./web-names.js";

/** An alias in the format of tsconfig's `paths`. */
type Alias = [pattern: string, target: string];

/** Folders that hold the configs of the project above them. */
const CONFIG_FOLDER = /^(?:configs?|build|webpack|scripts|\.storybook|\.vitepress)$/;
const ALIASES = /^(?:alias|aliases|addAliases|resolveAlias|entries)$/;
/** Lists of folders in which any bare specifier is looked for. */
const ROOTS = /^(?:modules|root|modulePaths|moduleDirectories)$/;
/** A test runner's mock is not what the import means. */
const MOCK = /mock|stub/i;

/** The configs that apply to a folder, nearest first. Those of test runners come after those of builds. */
export function configsAbove(project: Project, folder: string): string[] {
  const byRoot = project.memo("bundler configs", () => {
    const isForTests = (path: string): number => Number(/jest|vitest/.test(baseName(path)));
    const paths = project.filesNamed(BUNDLER_CONFIGS).toSorted((a, b) => isForTests(a) - isForTests(b));
    return groupBy(paths, rootOf);
  });
  return upwardsFrom(folder).flatMap((each) => byRoot.get(each) ?? []);
}

/** Lists in order where the configs of bundlers and test runners say to look for a bare specifier. */
export function bundlerCandidates(
  project: Project,
  folder: string,
  owner: string,
  specifier: string,
): string[] {
  const manifest = joinPath(owner, "package.json");
  return [...configsAbove(project, folder), manifest].flatMap((path) => {
    const aliases = project.memo(`aliases ${path}`, () =>
      asPaths(path === manifest ? packageAliases(project, path) : aliasesIn(scriptConfigAt(project, path))),
    );
    // A config's own helper function may resolve paths from either folder.
    const bases = [...new Set([folderOf(path), rootOf(path)])];
    return (mapped(aliases, specifier, textsOf) ?? []).flatMap((target) =>
      bases.map((base) => pathFrom(base, `./${target.replace("<rootDir>", "")}`)),
    );
  });
}

function rootOf(config: string): string {
  const folder = folderOf(config);
  return CONFIG_FOLDER.test(baseName(folder)) ? folderOf(folder) : folder;
}

function asPaths(aliases: readonly Alias[]): Fields {
  const real = aliases.filter(([, target]) => !MOCK.test(target));
  return Object.fromEntries(
    Array.from(
      groupBy(real, ([pattern]) => pattern),
      ([pattern, entries]) => [pattern, entries.map(([, target]) => target)],
    ),
  );
}

function packageAliases(project: Project, path: string): Alias[] {
  const mapper = fieldsOf(fieldsOf(manifestAt(project, path)?.jest).moduleNameMapper);
  return Object.entries(mapper).flatMap(([regex, targets]) =>
    textsOf(targets).flatMap((target) => regexAliases(regex, target)),
  );
}

function aliasesIn(config: ScriptConfig): Alias[] {
  const targetsOf = (value: Value): string[] => {
    const items = config.itemsOf(value);
    return (items.length > 0 ? items : [value]).map((item) => config.pathOf(item));
  };
  const entries = (value: Value, read: (key: string, target: string) => Alias[]): Alias[] =>
    config.entriesOf(value).flatMap(([key, each]) => targetsOf(each).flatMap((target) => read(key, target)));
  const replacement = (item: Value): Alias[] => {
    const fields = new Map(config.entriesOf(item));
    const [find, target] = [fields.get("find"), fields.get("replacement")];
    if (find === undefined || target === undefined) return [];
    const regex = config.regexOf(find);
    return (regex ? regexAliases : prefixAliases)(regex ?? config.pathOf(find), config.pathOf(target));
  };
  return [
    ...config
      .valuesOf(ALIASES)
      .flatMap((value) => [...entries(value, prefixAliases), ...config.itemsOf(value).flatMap(replacement)]),
    ...config.valuesOf(/^moduleNameMapper$/).flatMap((value) => entries(value, regexAliases)),
    ...config
      .valuesOf(ROOTS)
      .flatMap((value) => config.itemsOf(value).map((item): Alias => ["*", `${config.pathOf(item)}/*`])),
  ];
}

function prefixAliases(key: string, target: string): Alias[] {
  if (key.startsWith("^")) return regexAliases(key, target);
  // In webpack, a trailing `$` requires an exact match.
  if (/.\$$/.test(key)) return [[key.slice(0, -1), target]];
  const [name = "", folder = ""] = [key, target].map((each) => each.replace(/\/\*?$/, ""));
  return [
    [name, folder],
    [`${name}/*`, `${folder}/*`],
  ];
}

/**
 * Understands a literal prefix followed by at most one group. The expression is
 * untrusted, so it is never run.
 */
function regexAliases(regex: string, target: string): Alias[] {
  const [, start, group, end] = /^\^?((?:\\\W|[\w@~#/-])+)(\(\.[*+]\??\))?(\$)?$/.exec(regex) ?? [];
  if (start === undefined) return [];
  const prefix = start.replaceAll("\\", "");
  if (group) return [[`${prefix}*`, target.replace(/[$\\]1/, "*")]];
  return end ? [[prefix, target]] : [[`${prefix}*`, `${target}/*`]];
}
