import { baseName, folderOf } from "../../core/paths.js";
import { type Linker, type Meaning, OUTSIDE_MODULE } from "../linker.js";
import { pathFrom, plainModule } from "../locations.js";
import { javascript } from "./javascript.js";

/** A document's imports are its links, and the paths that it quotes. */
export const markdown: Linker = {
  locate(resolver, unit, from): Meaning | undefined {
    // Only MDX imports names.
    if (from.names.length > 0) return javascript.locate(resolver, unit, from);
    const [{ project }, { source }] = [resolver, from];
    const written = source.replace(/^\/+/, "");
    const exact = [pathFrom(folderOf(unit.path), written), pathFrom("", written)].find((path) =>
      project.has(path),
    );
    if (exact !== undefined) return plainModule(exact, false);
    const [only, another] = project
      .filesNamed(baseName(written))
      .filter((path) => path.endsWith(`/${written}`));
    // Most paths in prose are examples, so a path without a file is not a broken import.
    return only === undefined || another !== undefined ? OUTSIDE_MODULE : plainModule(only, true);
  },
};
