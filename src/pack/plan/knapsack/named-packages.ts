import type { FromFolder } from "../../../core/current-folder.js";
import { roleOf } from "../../../core/file-role.js";
import { rangeBelow } from "../../../core/lists.js";
import type { Warning } from "../../../core/notice.js";
import { baseName, byPath, folderOf, joinPath } from "../../../core/paths.js";
import type { Package, Packages } from "../../../rank/packages/packages.js";
import { READERS } from "../../../rank/packages/readers.js";
import { BY_NAME } from "../../../snapshot/file-table.js";
import { patternFor } from "../../../text/shown-path.js";
import { escapeControls, printablePath } from "../../../text/wording.js";
import type { PackContext } from "../../pack-context.js";
import type { Plan } from "../plan.js";

/** A package that the task names, and the word that names it. */
export interface NamedPackage {
  owner: Package;
  word: string;
}

/** No registry allows a longer name, and a regular expression has a limit to its size. */
const MAX_NAME_LENGTH = 1000;

/** Whether the text has this name as a word, in any case. `tokio-util` does not name `tokio`. */
export function hasWord(text: string, name: string): boolean {
  if (name === "" || name.length > MAX_NAME_LENGTH) return false;
  // Compiling an expression for each of a repository's packages would cost more than the rest of a pack.
  if (/^[ -~]+$/.test(name) && !text.toLowerCase().includes(name.toLowerCase())) return false;
  const escaped = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![\\w-])${escaped}(?![\\w-])`, "i").test(text);
}

/** Finds the packages that a text names by their name or folder. It finds none if there is only one package. */
export async function findNamedPackages(
  { corpus, packages, selection }: PackContext,
  text: string,
): Promise<NamedPackage[]> {
  const table = await corpus.table();
  const manifests = [...READERS.keys()].flatMap((name) => table.find(BY_NAME, name)).sort(byPath);
  // Examples and fixtures have names such as `basic`, which a task uses without meaning them.
  const isMeant = (folder: string): boolean =>
    roleOf(joinPath(folder, "_")) === "source" ||
    (/[-_]/.test(baseName(folder)) && hasWord(text, baseName(folder)));
  const folders = [...new Set(manifests.map(({ path }) => folderOf(path)))].filter(isMeant);
  if (folders.length < 2) return [];
  const owners = new Set<Package | undefined>();
  for (const folder of folders) owners.add(await packages.ownerOf(folder));
  owners.delete(undefined);
  if (owners.size < 2) return [];
  return [...owners].flatMap((owner) => {
    const word = owner && [owner.name, baseName(owner.folder)].find((name) => hasWord(text, name));
    if (!word) return [];
    const [start, end] = rangeBelow(selection.scope, owner.folder);
    return start < end ? { owner, word } : [];
  });
}

/** Gives a warning for each named package that has neither source nor signatures in the plan. */
export async function packageWarnings(
  plan: Plan,
  named: readonly NamedPackage[],
  { packages, corpus }: { packages: Packages; corpus: FromFolder },
): Promise<Warning[]> {
  if (named.length === 0) return [];
  const shown = new Set<Package | undefined>();
  for (const path of plan.entries.keys()) shown.add(await packages.ownerOf(folderOf(path)));
  // Several packages can have a folder of one name, and the task means only one of them.
  const answered = new Set(named.filter(({ owner }) => shown.has(owner)).map(({ word }) => word));
  return named
    .filter(({ word }) => !answered.has(word))
    .map(({ owner: { name, folder } }) => {
      const advice = folder
        ? `Name its files, or add --map ${escapeControls(patternFor(corpus, `${folder}/`))} for its signatures.`
        : "Name its files.";
      const message = `The task names the package ${printablePath(name)}, but none of its code is shown.`;
      return { code: "package_not_shown", message, remedy: { action: "name_files", advice } };
    });
}
