import type { CorpusFile } from "../../../core/files.js";
import { folderOf } from "../../../core/paths.js";
import { ownPath } from "../../../core/team-paths.js";
import { familyOf } from "../../../graph/languages/registry.js";
import type { Package, Packages } from "../../../rank/packages/packages.js";

/** A part of the repository whose code is likely to be similar. A pack spreads its code across areas. */
export interface Area {
  key: string;
  owner: Package | undefined;
}

/** An area is one language of one package. Outside a package, or in the root package, it is a top-level folder. */
export async function areaOf(packages: Packages, file: CorpusFile): Promise<Area> {
  const folder = folderOf(file.path);
  const owner = await packages.ownerOf(folder);
  const top = /^(?:src\/)?[^/]*/.exec(ownPath(folder))?.[0];
  return { key: `${file.repo} ${familyOf(file)} ${ownPath(owner?.folder ?? "") || top}`, owner };
}
