import { getOrCreate, groupBy } from "../../core/collections.js";
import { type FromFolder, relativePath } from "../../core/current-folder.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { baseName, folderOf, isWithin } from "../../core/paths.js";
import type { Graph } from "../../graph/graph.js";
import { READERS } from "../../rank/packages/readers.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { escapeControls, listSome } from "../../text/wording.js";
import { type Area, isAuxiliary } from "./areas.js";
import type { SignatureCandidates } from "./candidates.js";
import { purposeOf } from "./purposes.js";
import type { Quotation } from "./table-types.js";

export interface Row {
  area: Area;
  name: string;
  uses: string[];
  purpose: Quotation | undefined;
}

/** The rows, most important first, and a summary of the packages without a row. */
export interface PackageList {
  rows: Row[];
  count: number;
  sideLine: string;
}

const LEAST_ROW_TOKENS = 6;

export function isPublished({ isPackage, owner }: Area): boolean {
  return isPackage && owner?.isPrivate === false;
}

export async function listPackages(
  corpus: Corpus,
  { areas, scorer }: SignatureCandidates,
  { files, tokens }: { files: readonly CorpusFile[]; tokens: number },
): Promise<PackageList> {
  const isTooling = ({ owner, folder }: Area): boolean =>
    owner?.isPrivate === true && isAuxiliary(folder.slice(corpus.currentFolder?.length));
  const hasRow = (area: Area): boolean =>
    isPublished(area) || (area.files.length > 0 && (area.isPackage || area.folder !== ""));
  const listed = areas.filter((area) => hasRow(area) && !isTooling(area));
  const tooling = areas.filter((area) => area.isPackage && isTooling(area)).map(({ folder }) => folder);
  const wanted = listed
    .toSorted((a, b) => Number(isPublished(b)) - Number(isPublished(a)) || b.weight - a.weight)
    .slice(0, tokens / LEAST_ROW_TOKENS);
  const packageNames = new Set(areas.map(({ owner }) => owner?.name));
  const areasByPath = new Map(listed.flatMap((area) => area.files.map(({ path }) => [path, area])));
  const rows: Row[] = [];
  for (const area of wanted) {
    const declared = area.owner?.dependencies.filter((name) => packageNames.has(name));
    const uses = [
      ...new Set(area.isPackage ? declared : []),
      ...usedFolders(area, areasByPath, scorer.graph),
    ];
    rows.push({ area, name: nameOf(area), uses, purpose: await purposeOf(area, corpus) });
  }
  return { rows, count: listed.length, sideLine: describeSidePackages(files, tooling, corpus) };
}

function nameOf({ isPackage, owner, folder }: Area): string {
  return isPackage && owner ? owner.name : `${baseName(folder)}/`;
}

/** Lists the other folders of the same package that an area depends on, most used first. */
function usedFolders(area: Area, areasByPath: ReadonlyMap<string, Area>, graph: Graph): string[] {
  const weights = new Map<Area, number>();
  for (const { path, weight, confidence } of area.files.flatMap((file) => graph.dependenciesOf(file.path))) {
    const usedArea = areasByPath.get(path);
    if (usedArea && usedArea !== area && usedArea.owner === area.owner && confidence === "resolved")
      weights.set(usedArea, getOrCreate(weights, usedArea, () => 0) + weight);
  }
  return [...weights]
    .sort((a, b) => b[1] - a[1])
    .map(([usedArea]) => (usedArea.isPackage ? baseName(nameOf(usedArea)) : nameOf(usedArea)));
}

/** Summarises in one line the packages that are examples, tests or private tools, grouped by folder. */
function describeSidePackages(
  files: readonly CorpusFile[],
  tooling: readonly string[],
  place: FromFolder,
): string {
  const isSide = (folder: string): boolean =>
    folder !== (place.currentFolder ?? "") &&
    isWithin(folder, place.currentFolder ?? "") &&
    roleOf(relativePath(place, `${folder}/x`)) !== "source";
  const topOf = (folder: string): string => (isSide(folderOf(folder)) ? topOf(folderOf(folder)) : folder);
  const folders = new Set(
    files.filter(({ path }) => READERS.has(baseName(path))).map(({ path }) => folderOf(path)),
  );
  const groups = [...groupBy([...[...folders].filter(isSide), ...tooling], topOf)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const counts = groups.map(([folder, held]) =>
    held.length > 1 ? `${held.length} in ${relativePath(place, folder)}/` : `${relativePath(place, folder)}/`,
  );
  return counts.length > 0 ? `… examples, tests and tools: ${escapeControls(listSome(counts, 5))}\n` : "";
}
