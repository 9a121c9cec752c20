import { folderOf } from "../../core/paths.js";
import { firstOf, isModule, type Linker, type Meaning, OUTSIDE_MODULE } from "../linker.js";
import { nearestTo, pathFrom } from "../locations.js";
import type { Project } from "../project.js";
import { fileBeside, fileModule, type Lookup, reexportedBy } from "./file-modules.js";

const exported: Lookup = (resolver, unit, name) =>
  unit.entities.get(name) ?? reexportedBy(resolver, unit, name);

export const dart: Linker = {
  locate(resolver, unit, { source }): Meaning | undefined {
    const { project } = resolver;
    const [, name, rest = ""] = /^package:(\w+)\/(.+)/.exec(source) ?? [];
    const [root] = name === undefined ? [] : nearestTo(unit.path, pubspecsOf(project, name));
    if (root === undefined && source.includes(":")) return OUTSIDE_MODULE;
    const path =
      root === undefined ? fileBeside(project, unit, source) : pathFrom(folderOf(root), "lib", rest);
    if (path !== undefined && project.has(path)) return fileModule(resolver, path, exported);
    // Generated files are seldom committed.
    return /\.\w+\.dart$/.test(source) ? OUTSIDE_MODULE : undefined;
  },
  // `part of` is the only import without names.
  ambient: (resolver, unit, name) =>
    firstOf(unit.outline.imports, (from) => {
      const library = from.names.length === 0 ? resolver.locate(unit, from) : undefined;
      const [path] = isModule(library) ? library.paths : [];
      return path === undefined ? undefined : resolver.topLevel(resolver.project.unit(path), name);
    }),
};

function pubspecsOf(project: Project, name: string): string[] {
  const all = project.memo("pubspecs", () => {
    const paths = project.filesNamed("pubspec.yaml");
    return project
      .texts(paths)
      .map((text, at) => [/^name: *["']?(\w+)/m.exec(text)?.[1], paths[at] as string]);
  });
  return all.flatMap(([each, path]) => (each === name && path ? path : []));
}
