import { baseName, folderOf } from "../../core/paths.js";
import { pathFrom } from "../locations.js";
import type { Project } from "../project.js";
import { configsAbove } from "./bundler.js";
import { scriptConfigAt } from "./script-config.js";

/** The layout of a Nuxt application. Nuxt records it only in generated files, which are ignored. */
export interface NuxtApp {
  root: string;
  /** The `srcDir`. By default it is `app` in Nuxt 4, and the root in earlier versions. */
  sources: string[];
  /** The folders whose exports need no import, in the pages and on the server. */
  autoImports: Record<"client" | "server", string[]>;
}

export function nuxtAppOf(project: Project, folder: string): NuxtApp | undefined {
  return project.memo(`nuxt ${folder}`, () => {
    const path = configsAbove(project, folder).find((each) => baseName(each).startsWith("nuxt."));
    if (path === undefined) return undefined;
    const [root, config] = [folderOf(path), scriptConfigAt(project, path)];
    const declared = config.valuesOf(/^srcDir$/).map((value) => config.pathOf(value));
    const sources = (declared.length > 0 ? declared : ["app", ""]).map((each) => pathFrom(root, `./${each}`));
    const added = config
      .valuesOf(/^(?:dirs|storesDirs)$/)
      .flatMap((value) =>
        config.itemsOf(value).map((item) => config.pathOf(item).replace(/^[~@]|\/\*.*/g, "")),
      );
    const below = (bases: string[], names: string[]): string[] =>
      bases.flatMap((base) => names.map((name) => pathFrom(base, `./${name}`)));
    const shared = below([root], ["shared/utils", "shared/types"]);
    const autoImports = {
      client: [...below(sources, ["composables", "utils", "stores", ...added]), ...shared],
      server: [...below([root, ...sources], ["server/utils"]), ...shared],
    };
    return { root, sources, autoImports };
  });
}

/** Where Nuxt's own aliases lead. */
export function nuxtCandidates({ root, sources }: NuxtApp, specifier: string): string[] {
  const [alias, ...rest] = specifier.split("/");
  if (alias === "~" || alias === "@") return sources.map((source) => pathFrom(source, ...rest));
  if (alias === "~~" || alias === "@@") return [pathFrom(root, ...rest)];
  return alias === "#shared" || alias === "#server" ? [pathFrom(root, alias.slice(1), ...rest)] : [];
}
