import { getOrCreate, groupBy, sum } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { folderOf, isWithin } from "../../core/paths.js";
import type { Package, Packages } from "../../rank/packages/packages.js";
import { hasParser } from "../plan/signatures.js";

/** A package, or a main folder of a large package. Areas share the budget. */
export interface Area {
  folder: string;
  /** The package that the area is, or is part of. */
  owner: Package | undefined;
  /** Whether the area represents its whole package. */
  isPackage: boolean;
  /** The area's source files, without those of other areas below it. */
  files: CorpusFile[];
  /** The area's share of the budget, relative to the other areas. */
  weight: number;
}

/** A package or folder with more than this share of the source is split into its folders. */
const LARGE_SHARE = 0.55;
const LARGE_PACKAGE_FILES = 400;
/** A folder with this share of a package's source merely leads to it, as `src/main/java/` does. */
const PASS_THROUGH_SHARE = 0.8;
const LEAST_FOLDER_FILES = 2;
const AUXILIARY_WEIGHT = 0.15;
const INTERNAL = /(^|\/)_?internals?(\/|$)/i;
const TOOLING =
  /(^|\/)(\.[^/]*|scripts?|tools?|tooling|hack|ci|xtask|fuzz|www|website|[\w-]{0,40}(test|bench)(s|ing|utils?)?|test-[\w-]{1,40})(\/|$)/i;
const NOT_CODE =
  /^(text|markdown|rst|json|yaml|toml|xml|ini|csv|diff|html|css|scss|less|latex|makefile|dockerfile|cmake)$/;

const TOOL_SETTINGS = /(\.config\.[cm]?[jt]s|rc\.[cm]?js|(^|\/)(setup|noxfile)\.py|\.gradle(\.kts)?)$/;

export function isSource({ path, language }: CorpusFile): boolean {
  return !NOT_CODE.test(language) && roleOf(path) === "source" && !TOOL_SETTINGS.test(path);
}

/** Whether a path holds tooling or internals, which is not where a newcomer starts. */
export function isAuxiliary(path: string): boolean {
  return INTERNAL.test(path) || isTooling(path);
}

/** Whether a path holds a project's scripts, tools, test harnesses or website. */
export function isTooling(path: string): boolean {
  return TOOLING.test(path);
}

/** Divides source files among their packages, and the larger packages among their folders. */
export async function findAreas(sources: readonly CorpusFile[], packages: Packages): Promise<Area[]> {
  const byOwner = new Map<Package | undefined, CorpusFile[]>();
  for (const [folder, files] of groupBy(sources, ({ path }) => folderOf(path))) {
    const owned = getOrCreate(byOwner, await packages.ownerOf(folder), () => []);
    for (const file of files) owned.push(file);
  }
  const published = sum(byOwner, ([owner, files]) => (owner?.isPrivate === false ? files.length : 0));
  // An application publishes nothing, so its private packages get full weight.
  const privateWeight = published > sources.length / 4 ? 0.1 : 1;
  const users = groupBy(
    [...byOwner.keys()].flatMap((owner) => owner?.dependencies ?? []),
    String,
  );
  const isLarge = (count: number): boolean => count > sources.length * LARGE_SHARE;

  return [...byOwner].flatMap(([owner, files]) => {
    const folder = owner?.folder ?? "";
    const isSplit = isLarge(files.length) || files.length > LARGE_PACKAGE_FILES;
    const parts = isSplit ? split(folder, files, isLarge) : new Map([[folder, files]]);
    const weight =
      sizeWeightOf(files) *
      Math.sqrt(Math.max(1, parts.size / 3)) *
      (1 + Math.log1p(users.get(owner?.name ?? "")?.length ?? 0) / 3) *
      (owner?.isPrivate === false ? 1 : privateWeight) *
      (isAuxiliary(folder) ? AUXILIARY_WEIGHT : 1);
    return shareAmong(parts, owner, weight);
  });
}

/** A package's folders share its weight. The top folder and the entry point's folder count for more. */
function shareAmong(
  parts: ReadonlyMap<string, CorpusFile[]>,
  owner: Package | undefined,
  weight: number,
): Area[] {
  const top = owner?.folder ?? "";
  const areas = Array.from(parts, ([folder, files]): Area => {
    const isFront = folder === top || files.some(({ path }) => path === owner?.entries[0]);
    const own =
      sizeWeightOf(files) *
      (isAuxiliary(folder.slice(top.length)) ? AUXILIARY_WEIGHT : 1) *
      (isFront ? 1.5 : 1);
    return { folder, owner, isPackage: owner !== undefined && folder === top, files, weight: own };
  });
  const total = sum(areas, (area) => area.weight);
  return areas.map((area) => ({ ...area, weight: (weight * area.weight) / total }));
}

/** Four times the code earns twice the room. */
function sizeWeightOf(files: readonly CorpusFile[]): number {
  return Math.sqrt(sum(files, (file) => (file.size + 1) * (hasParser(file) ? 1 : 0.1)));
}

/** Groups the files by folder at the first level that branches. The remaining files stay with `folder`. */
function split(
  folder: string,
  files: readonly CorpusFile[],
  isLarge: (count: number) => boolean,
): Map<string, CorpusFile[]> {
  const childrenOf = (base: string): Map<string, CorpusFile[]> =>
    groupBy(files, ({ path }) => {
      const end = path.indexOf("/", base.length + 1);
      return end < 0 || !isWithin(path, base) ? folder : path.slice(0, end);
    });
  const passThroughIn = (groups: Map<string, CorpusFile[]>): string | undefined =>
    [...groups].find(
      ([child, held]) => child !== folder && held.length >= files.length * PASS_THROUGH_SHARE,
    )?.[0];
  let children = childrenOf(folder);
  for (let inner = passThroughIn(children); inner !== undefined; inner = passThroughIn(children))
    children = childrenOf(inner);

  const parts = new Map([[folder, children.get(folder) ?? []]]);
  for (const [child, held] of children) {
    if (child === folder) continue;
    if (held.length < LEAST_FOLDER_FILES) parts.get(folder)?.push(...held);
    else
      for (const [each, kept] of isLarge(held.length)
        ? split(child, held, isLarge)
        : [[child, held] as const])
        parts.set(each, kept);
  }
  return parts;
}
