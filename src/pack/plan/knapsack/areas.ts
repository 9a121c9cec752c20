import type { CorpusFile } from "../../../core/files.js";
import { folderOf } from "../../../core/paths.js";
import { ownPath } from "../../../core/team-paths.js";
import { familyOf } from "../../../graph/languages/registry.js";
import type { Package, Packages } from "../../../rank/packages/packages.js";

/** A part of the repository within which code is more of the same. */
export interface Area {
  key: string;
  owner: Package | undefined;
}

/** One language of one package. Outside a package, or in the root's, the top folder stands for it. */
export async function areaOf(packages: Packages, file: CorpusFile): Promise<Area> {
  const folder = folderOf(file.path);
  const owner = await packages.ownerOf(folder);
  const top = /^(?:src\/)?[^/]*/.exec(ownPath(folder))?.[0];
  return { key: `${file.repo} ${familyOf(file)} ${ownPath(owner?.folder ?? "") || top}`, owner };
}
