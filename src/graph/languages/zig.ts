import { type Linker, type Meaning, OUTSIDE_MODULE } from "../linker.js";
import { fileBeside, fileEndingIn, fileModule, followingAliases, inScope } from "./file-modules.js";

export const zig: Linker = {
  locate(resolver, unit, { source }): Meaning | undefined {
    if (/^(?:std|builtin|root)$/.test(source)) return OUTSIDE_MODULE;
    if (!source.includes(".")) {
      // The build names the modules, usually after their files.
      const named = fileEndingIn(resolver.project, unit, `${source}.zig`);
      return named === undefined ? OUTSIDE_MODULE : fileModule(resolver, named, inScope, true);
    }
    const path = fileBeside(resolver.project, unit, source);
    return path === undefined ? undefined : fileModule(resolver, path, inScope);
  },
  term: followingAliases(/\bconst \w+ = [A-Za-z_]\w*(?:\.\w+)+$/),
};
