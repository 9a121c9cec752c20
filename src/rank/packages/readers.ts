import { baseName } from "../../core/paths.js";
import { pathFrom } from "../../graph/locations.js";
import { libraryOf } from "../../graph/manifests/cargo.js";
import { goModuleOf } from "../../graph/manifests/go-mod.js";
import { sourceEntriesOf } from "../../graph/manifests/package-json.js";
import { fieldsOf, listOf, textOf, textsOf } from "../../graph/manifests/read.js";
import type { ManifestReader } from "./declared.js";
import { readGradle, readPom } from "./jvm.js";
import { readPyproject, readSetup } from "./python.js";

/** Entries with such names expose a package's internals to its sibling packages, and are not public. */
const INTERNAL_ENTRY = /internal|private|do-not/i;

const readNpm: ManifestReader = ({ fields, folder, exists }) => {
  const manifest = fields();
  const programs = textsOf([manifest.bin, ...Object.values(fieldsOf(manifest.bin))]);
  const entries = sourceEntriesOf(folder, manifest, exists);
  const commands = programs.flatMap((main) => sourceEntriesOf(folder, { main }, exists).get(".") ?? []);
  const publicEntries = [...entries].flatMap(([subpath, path]) => (INTERNAL_ENTRY.test(subpath) ? [] : path));
  return {
    name: textOf(manifest.name),
    purpose: textOf(manifest.description),
    entries: [...textsOf(entries.get(".")), ...commands, ...publicEntries],
    dependencies: Object.keys({ ...fieldsOf(manifest.dependencies), ...fieldsOf(manifest.peerDependencies) }),
    isPrivate: Boolean(manifest.private),
  };
};

const readCargo: ManifestReader = ({ fields, folder }) => {
  const manifest = fields();
  const { name, description, publish } = fieldsOf(manifest.package);
  const programs = [...textsOf(listOf(manifest.bin).map((bin) => fieldsOf(bin).path)), "src/main.rs"];
  return {
    name: textOf(name),
    purpose: textOf(description),
    entries: [libraryOf(folder, manifest), ...programs.map((path) => pathFrom(folder, path))],
    dependencies: Object.entries(fieldsOf(manifest.dependencies)).map(
      ([key, each]) => textOf(fieldsOf(each).package) ?? key,
    ),
    isPrivate: publish === false,
  };
};

const readGoMod: ManifestReader = ({ text, folder }) => {
  const name = goModuleOf(text);
  const last = baseName(name?.replace(/\/v\d+$/, "") ?? "");
  return {
    name,
    entries: ["main.go", `cmd/${last}/main.go`].map((path) => pathFrom(folder, path)),
    dependencies: Array.from(text.matchAll(/^(?:require |\t)(\S+) v\S+$/gm), ([, module = ""]) => module),
    isPrivate: false,
  };
};

/** The readers by file name. If a folder has several manifests, the first that is not private describes it. */
export const READERS: ReadonlyMap<string, ManifestReader> = new Map([
  ["Cargo.toml", readCargo],
  ["go.mod", readGoMod],
  ["pyproject.toml", readPyproject],
  ["setup.cfg", readSetup],
  ["setup.py", readSetup],
  ["pom.xml", readPom],
  ["build.gradle.kts", readGradle],
  ["build.gradle", readGradle],
  ["package.json", readNpm],
]);
