import { type Linker, type Meaning, OUTSIDE_MODULE } from "../linker.js";
import { fileBeside, fileEndingIn, fileModule, inScope } from "./file-modules.js";
import { sharedNames, topLevelOf } from "./shared-names.js";

/**
 * A module usually loads its files in a loop, so their names are shared. Variables are
 * too often alike to be included.
 */
const shared = sharedNames(
  "powershell",
  (unit) => topLevelOf(unit).filter(([name]) => !name.startsWith("$")),
  (name) => name.toLowerCase(),
);

export const powershell: Linker = {
  locate(resolver, unit, { source }): Meaning | undefined {
    const { project } = resolver;
    const written = source.replaceAll("\\", "/").replace(/^\$\{?PSScriptRoot\}?\//i, "");
    const beside = fileBeside(project, unit, written);
    if (beside !== undefined) return fileModule(resolver, beside, inScope);
    // A variable's value is unknown, so only the rest of the path is used. A module
    // name may refer to this project.
    const ending = /\.ps[md]?1$/i.test(written)
      ? written.replace(/^.*(?:\$[^/]*|\.\.?)\//, "")
      : `${written}.psm1`;
    const path = fileEndingIn(project, unit, ending);
    return path === undefined ? OUTSIDE_MODULE : fileModule(resolver, path, inScope, true);
  },
  ambient: shared.find,
  globalsOf: shared.globalsOf,
  needsSelf: true,
};
