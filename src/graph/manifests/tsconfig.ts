import { folderOf, isWithin, joinPath } from "../../core/paths.js";
import { pathFrom, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";
import { mapped } from "./patterns.js";
import {
  brokenManifest,
  type Fields,
  fieldsOf,
  listOf,
  manifestAt,
  slashed,
  textOf,
  textsOf,
} from "./read.js";
import { workspacePackage } from "./workspaces.js";

/** An option, and the folder of the file that set it. */
interface Setting<T> {
  value: T;
  folder: string;
}

interface Options {
  baseUrl?: Setting<string>;
  paths?: Setting<Fields>;
}

export interface Aliases {
  /** Where `paths` and `baseUrl` say to look, in order. */
  candidates: string[];
  /** Whether an entry of `paths` other than `*` claims the specifier. */
  isClaimed: boolean;
}

const NAMES = ["tsconfig.json", "jsconfig.json"];
const MAX_EXTENDED = 100;
const CONFIG_DIR = /^\$\{configDir\}\/?/;

/** Applies the nearest config's aliases to a bare specifier. */
export function aliasesOf(project: Project, folder: string, specifier: string): Aliases {
  const aliases: Aliases = { candidates: [], isClaimed: false };
  for (const { value: options, folder: home } of project.memo(`tsconfig ${folder}`, () =>
    configsFor(project, folder),
  )) {
    const place = (base: string, path: string): string =>
      CONFIG_DIR.test(path) ? pathFrom(home, path.replace(CONFIG_DIR, "")) : pathFrom(base, path);
    const baseUrl = options.baseUrl && place(options.baseUrl.folder, options.baseUrl.value);
    const { value: paths = {}, folder: pathsFolder = "" } = options.paths ?? {};
    const targets = mapped(paths, specifier, (value) => textsOf(value).map(slashed));
    aliases.candidates.push(...(targets ?? []).map((target) => place(baseUrl ?? pathsFolder, target)));
    if (baseUrl !== undefined) aliases.candidates.push(pathFrom(baseUrl, specifier));
    aliases.isClaimed ||= targets !== undefined && !Object.hasOwn(paths, "*");
  }
  return aliases;
}

/** Returns the nearest config, and those of its references that are beside it or include the folder. */
function configsFor(project: Project, folder: string): Setting<Options>[] {
  const path = upwardsFrom(folder)
    .flatMap((each) => NAMES.map((name) => joinPath(each, name)))
    .find((each) => project.has(each));
  if (path === undefined) return [];
  const home = folderOf(path);
  const referenced = listOf(manifestAt(project, path)?.references)
    .map((reference) => pathFrom(home, slashed(textOf(fieldsOf(reference).path) ?? "")))
    .map((each) => (each.endsWith(".json") ? each : joinPath(each, "tsconfig.json")))
    .filter((each) => folderOf(each) === home || includes(project, each, folder));
  return [path, ...referenced].map((each) => ({
    value: optionsOf(project, each, new Map()),
    folder: folderOf(each),
  }));
}

/** Whether a config's files can be in a folder. Only the text before a pattern's first `*` is compared. */
function includes(project: Project, config: string, folder: string): boolean {
  const patterns = textsOf(manifestAt(project, config)?.include ?? ".");
  return patterns.some((pattern) =>
    isWithin(folder, pathFrom(folderOf(config), slashed(pattern).replace(/\*.*/s, ""))),
  );
}

/** `seen` holds the configs read so far, since two configs can extend the same base. */
function optionsOf(project: Project, path: string, seen: Map<string, Options>): Options {
  const config = seen.has(path) ? undefined : manifestAt(project, path);
  if (!config) return seen.get(path) ?? {};
  if (seen.size > MAX_EXTENDED) {
    project.warn(brokenManifest(path, 1, `over ${MAX_EXTENDED} configs extend one another`));
    return {};
  }
  const folder = folderOf(path);
  const options: Options = {};
  seen.set(path, options);
  for (const base of textsOf(config.extends).map(slashed)) {
    const found = baseConfigs(project, path, base).find((each) => project.has(each));
    if (found) Object.assign(options, optionsOf(project, found, seen));
  }
  const { baseUrl, paths } = fieldsOf(config.compilerOptions);
  if (typeof baseUrl === "string") options.baseUrl = { value: slashed(baseUrl), folder };
  if (paths !== undefined) options.paths = { value: fieldsOf(paths), folder };
  return options;
}

function baseConfigs(project: Project, config: string, base: string): string[] {
  const home = base.startsWith(".")
    ? { folder: folderOf(config), subpath: base }
    : workspacePackage(project, config, base);
  if (!home) return [];
  const path = pathFrom(home.folder, home.subpath);
  return [path, `${path}.json`, joinPath(path, "tsconfig.json")];
}
