import { baseName, folderOf } from "../../core/paths.js";
import { type Linker, type Meaning, OUTSIDE_MODULE } from "../linker.js";
import { nearestTo, pathFrom, plainModule, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";

/** Where builds usually tell the compiler to look. */
const INCLUDE_FOLDERS = ["", "include", "inc", "src", "lib"];

export const c: Linker = {
  locate({ project }, unit, { source }): Meaning {
    const found = project.memo(`include ${folderOf(unit.path)}\0${source}`, () =>
      findHeader(project, unit.path, source),
    );
    if (!found) return OUTSIDE_MODULE;
    if (found.isGuessed) return plainModule(found.path, true);
    // What the header includes in turn is left to guesses: in a large tree that is thousands of files.
    return { paths: [found.path], member: (name) => project.unit(found.path).entities.get(name) };
  },
};

function findHeader(
  project: Project,
  importer: string,
  source: string,
): { path: string; isGuessed: boolean } | undefined {
  const namesakes = project.filesNamed(baseName(source));
  if (namesakes.length === 0) return undefined;
  const usual = upwardsFrom(folderOf(importer))
    .flatMap((folder) => INCLUDE_FOLDERS.map((each) => pathFrom(folder, each, source)))
    .find((path) => namesakes.includes(path));
  if (usual !== undefined) return { path: usual, isGuessed: false };
  const [path] = nearestTo(
    importer,
    namesakes.filter((each) => each.endsWith(`/${source}`)),
  );
  return path === undefined ? undefined : { path, isGuessed: true };
}
