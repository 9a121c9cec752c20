import { type Linker, type Meaning, OUTSIDE_MODULE } from "../linker.js";
import { fileBeside, fileEndingIn, fileModule, inScope } from "./file-modules.js";
import { sharedNames, topLevelOf } from "./shared-names.js";

/**
 * Other scripts' variables are visible only through `source`, but a package loads its `R` folder
 * and testthat loads its helpers.
 */
const shared = sharedNames("r", (unit) =>
  /(?:^|\/)(?:R\/[^/]+|testthat\/(?:helper|setup)[^/]*|global\.R)$/.test(unit.path) ? topLevelOf(unit) : [],
);

export const r: Linker = {
  locate(resolver, unit, { source }): Meaning | undefined {
    if (!/\.r$/i.test(source) || source.includes("://")) return OUTSIDE_MODULE;
    // The path is relative to the working directory, which is usually the project's folder.
    const path = fileBeside(resolver.project, unit, source) ?? fileEndingIn(resolver.project, unit, source);
    return path === undefined ? undefined : fileModule(resolver, path, inScope);
  },
  ambient: shared.find,
  globalsOf: shared.globalsOf,
  needsSelf: true,
};
