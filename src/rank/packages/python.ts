import { pathFrom } from "../../graph/locations.js";
import { fieldsOf, textOf, textsOf } from "../../graph/manifests/read.js";
import type { ManifestReader } from "./declared.js";

/** Lists the files that could hold these dotted modules, in a flat layout or under `src/` or `lib/`. */
function filesOf(folder: string, modules: readonly string[]): string[] {
  return modules
    .flatMap((module) => [module, module.toLowerCase()])
    .map((module) => module.replaceAll("-", "_").replaceAll(".", "/"))
    .flatMap((path) => [`${path}/__init__.py`, `${path}.py`])
    .flatMap((path) => ["src", "", "lib"].map((base) => pathFrom(folder, base, path)));
}

export const readPyproject: ManifestReader = ({ fields, folder }) => {
  const { project, tool } = fields();
  const { name, description, dependencies, scripts, classifiers } = fieldsOf(
    project ?? fieldsOf(tool).poetry,
  );
  const programs = textsOf(Object.values(fieldsOf(scripts))).map((script) => script.split(":")[0] ?? "");
  const required = [...textsOf(dependencies), ...Object.keys(fieldsOf(dependencies))];
  return {
    name: textOf(name),
    purpose: textOf(description),
    entries: filesOf(folder, [...textsOf(name), ...programs]),
    dependencies: required.map((each) => /^[\w.-]*/.exec(each)?.[0] ?? ""),
    isPrivate: textsOf(classifiers).some((each) => each.startsWith("Private ::")),
  };
};

/** Reads the literal values in `setup.py` and `setup.cfg`. */
export const readSetup: ManifestReader = ({ text, folder }) => {
  const settingOf = (key: string): string | undefined =>
    new RegExp(`\\b${key} ?= ?["']([^"'\\n]{1,300})`).exec(text)?.[1] ??
    new RegExp(`^${key} = ([\\w ,.-]+)$`, "m").exec(text)?.[1];
  // A module of a project can be called setup.py too.
  const name = /setuptools|distutils|^\[metadata\]/m.test(text) ? settingOf("name") : undefined;
  return {
    name,
    purpose: settingOf("description"),
    entries: filesOf(folder, textsOf(name)),
    dependencies: [],
    isPrivate: false,
  };
};
