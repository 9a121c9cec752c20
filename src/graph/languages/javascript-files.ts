import { builtinModules } from "node:module";
import { baseName, extensionOf, folderOf, isWithin, joinPath } from "../../core/paths.js";
import { nearestTo, pathFrom, upwardsFrom } from "../locations.js";
import { bundlerCandidates } from "../manifests/bundler.js";
import { nuxtAppOf, nuxtCandidates } from "../manifests/nuxt.js";
import { packageFileAt, scriptAt } from "../manifests/package-json.js";
import { fieldsOf, manifestAt } from "../manifests/read.js";
import { aliasesOf } from "../manifests/tsconfig.js";
import { platformKey } from "../manifests/web-names.js";
import { packageNameOf, workspacePackage } from "../manifests/workspaces.js";
import type { Project } from "../project.js";

/** What a specifier names. */
export interface Found {
  /** There are several paths if each platform has its own file. */
  paths: string[];
  /** Whether the specifier points into the corpus, even if no file is found. */
  isInside: boolean;
  /** Set for an undeclared alias, whether or not a file fits it. */
  isGuessed?: boolean;
}

const DEPENDENCIES = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
/** No package's name starts like this. */
const ALIAS = /^(?:[@~]{1,2}|[#$])\//;
const PROJECT_FILES = ["package.json", "tsconfig.json", "jsconfig.json"];
const GUESSED_ENDINGS = ["", ".ts", ".tsx", ".js", ".jsx", ".vue", ".svelte"];

export function findScript(project: Project, importer: string, specifier: string): Found {
  const folder = folderOf(importer);
  const exists = (path: string): boolean => project.has(path);
  const fileAt = (path: string, isFolder: boolean): string | undefined => {
    const found = scriptAt(path, exists, isFolder);
    if (found && folderOf(found) !== path) return found;
    const manifest = manifestAt(project, joinPath(path, "package.json"));
    return (manifest && packageFileAt(path, manifest, ".", exists)) ?? found;
  };
  const filesAt = (candidates: readonly string[], isFolder = false): string[] => {
    for (const path of candidates) {
      const plain = fileAt(path, isFolder);
      const stems = plain
        ? [plain.slice(0, plain.length - extensionOf(plain).length)]
        : [path, joinPath(path, "index")];
      const variants = stems.flatMap((stem) => project.filesNamed(platformKey(stem)));
      if (plain || variants.length > 0) return plain ? [plain, ...variants] : variants;
    }
    return [];
  };
  if (/^\.\.?(\/|$)/.test(specifier))
    return { paths: filesAt([pathFrom(folder, specifier)], /(^|\/)\.*$/.test(specifier)), isInside: true };

  const { candidates, isClaimed } = aliasesOf(project, folder, specifier);
  const declared = filesAt(candidates);
  if (declared.length > 0) return { paths: declared, isInside: true };
  const owner = upwardsFrom(folder).find((each) => exists(joinPath(each, "package.json"))) ?? "";
  const nuxt = nuxtAppOf(project, folder);
  // SvelteKit declares `$lib` in a config that it generates.
  const isLib = /^\$lib(\/|$)/.test(specifier);
  const bundled = filesAt([
    ...bundlerCandidates(project, folder, owner, specifier),
    ...(nuxt ? nuxtCandidates(nuxt, specifier) : []),
    ...(isLib ? [pathFrom(owner, "src", specifier.slice(1))] : []),
  ]);
  if (bundled.length > 0 || isLib) return { paths: bundled, isInside: true };

  const home = specifier.startsWith("#")
    ? {
        folder: owner,
        manifest: manifestAt(project, joinPath(owner, "package.json")) ?? {},
        subpath: specifier,
      }
    : workspacePackage(project, importer, specifier);
  const path = home && packageFileAt(home.folder, home.manifest, home.subpath, exists);
  if (path) return { paths: [path], isInside: true };
  const isInside = isClaimed || home !== undefined;
  const guessed = isClaimed ? [] : guessScript(project, importer, specifier);
  return { paths: guessed, isInside, isGuessed: guessed.length > 0 || ALIAS.test(specifier) };
}

/** The packages that the manifests in and above a folder declare. */
function dependenciesAbove(project: Project, folder: string): ReadonlySet<string> {
  return project.memo(`dependencies ${folder}`, () => {
    const manifest = manifestAt(project, joinPath(folder, "package.json"));
    const above = folder === "" ? new Set<string>() : dependenciesAbove(project, folderOf(folder));
    if (!manifest) return above;
    return new Set([...above, ...DEPENDENCIES.flatMap((field) => Object.keys(fieldsOf(manifest[field])))]);
  });
}

/**
 * Guesses an undeclared alias's target: the nearest file of the same project whose
 * path ends like the specifier.
 */
function guessScript(project: Project, importer: string, specifier: string): string[] {
  const [head = "", ...rest] = specifier.split("/");
  const name = packageNameOf(specifier);
  if (rest.length === 0 || head.includes(":") || builtinModules.includes(name)) return [];
  if (dependenciesAbove(project, folderOf(importer)).has(name)) return [];
  const home = upwardsFrom(folderOf(importer)).find((folder) =>
    PROJECT_FILES.some((each) => project.has(joinPath(folder, each))),
  );
  // An alias is often its folder's name. Without the alias, a single part would
  // match too many packages' files.
  const tails = [
    [head.replace(/^[@~#$]+/, ""), ...rest],
    ...(/^[@~#$]/.test(head) && rest.length > 1 ? [rest] : []),
  ];
  for (const tail of tails.map((parts) => parts.filter(Boolean).join("/"))) {
    const found = [tail, `${tail}/index`]
      .flatMap((path) => GUESSED_ENDINGS.map((ending) => path + ending))
      .flatMap((path) =>
        project.filesNamed(baseName(path)).filter((each) => `/${each}`.endsWith(`/${path}`)),
      );
    const [nearest] = nearestTo(
      importer,
      found.filter((path) => path !== importer && isWithin(path, home ?? "")),
    );
    if (nearest !== undefined) return [nearest];
  }
  return [];
}
