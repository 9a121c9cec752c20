import type { Import } from "../../core/outline.js";
import { baseName, extensionOf, folderOf, isWithin } from "../../core/paths.js";
import { type Module, OUTSIDE_MODULE } from "../linker.js";
import { nearestTo, pathFrom, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";
import type { Entity, Unit } from "../unit.js";

/** What Bundler, Rails and the test runners put on the load path, from a project's root. */
const LOAD_PATH = /(?:^|\/)(?:lib|test|spec|app\/[^/]+(?:\/concerns)?)$/;
const REQUIRE_PATHS = /\.require_paths?\s*(?:=|<<|\+=)(.*)/;

/** The file that `require`, `require_relative`, `load` or `autoload` reads. */
export function requiredFile(project: Project, unit: Unit, { source, names }: Import): Module | undefined {
  const name = /^\.(?:rb|rake)$/.test(extensionOf(source)) ? source : `${source}.rb`;
  const moduleAt = (path: string, isGuessed: boolean): Module => ({
    paths: [path],
    isGuessed,
    member(member): Entity | undefined {
      const file = project.unit(path);
      if (names[0]?.name !== "*") return file.endingIn(member)[0];
      return isGuessed ? undefined : file.entities.get(member);
    },
  });
  if (source.startsWith(".")) {
    // `require "./cart"` starts from the working directory, which is likely above the file.
    const path = upwardsFrom(folderOf(unit.path))
      .map((folder) => pathFrom(folder, name))
      .find((each) => project.has(each));
    return path === undefined ? undefined : moduleAt(path, false);
  }
  const candidates = project
    .filesNamed(baseName(name))
    .filter((path) => path !== unit.path && `/${path}`.endsWith(`/${name}`));
  const loadable = candidates.filter((path) =>
    isOnLoadPath(project, unit, path.slice(0, -name.length).slice(0, -1)),
  );
  // A name without a folder is more likely a gem than a file somewhere in the repository.
  const guesses = candidates.filter((path) => name.includes("/") || folderOf(path) === "");
  const [path] = nearestTo(unit.path, loadable.length > 0 ? loadable : guesses);
  return path === undefined ? OUTSIDE_MODULE : moduleAt(path, loadable.length === 0);
}

/** Whether a folder is a usual load path of a project around the user, or is in any gem's `require_paths`. */
function isOnLoadPath(project: Project, user: Unit, folder: string): boolean {
  if (LOAD_PATH.test(folder) && isWithin(user.path, folder.replace(LOAD_PATH, ""))) return true;
  return upwardsFrom(folder).some((root) =>
    project.texts(project.manifestsIn(root, ".gemspec")).some((text) => {
      const listed = REQUIRE_PATHS.exec(text)?.[1]?.match(/[\w./-]+/g) ?? [];
      return ["lib", ...listed].some((each) => pathFrom(root, each) === folder);
    }),
  );
}
