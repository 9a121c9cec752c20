import { pathFrom } from "../locations.js";
import { mapped } from "./patterns.js";
import { type Fields, fieldsOf, textOf, textsOf } from "./read.js";

/** Tests whether a file exists. */
export type Exists = (path: string) => boolean;

const EXTENSIONS = [
  ".ts",
  ".tsx",
  ".d.ts",
  ".js",
  ".jsx",
  ".mts",
  ".cts",
  ".mjs",
  ".cjs",
  ".json",
  ".vue",
  ".svelte",
];
/** The sources that an emitted file can come from, in the compiler's order. */
const SOURCES_OF: Readonly<Record<string, readonly string[]>> = {
  ".js": [".ts", ".tsx", ".d.ts"],
  ".jsx": [".tsx", ".ts", ".d.ts"],
  ".mjs": [".mts", ".d.mts"],
  ".cjs": [".cts", ".d.cts"],
};
const EMITTED = /(\.d)?\.[cm]?[jt]sx?$/;
const BUILD_FOLDER = /^(dist|build|out|lib|es|esm|cjs|umd|types|typings|module|commonjs)([-_.][\w.-]+)?\//;
const SOURCE_FOLDERS = ["src", "source", "lib", ""];
/** Conditions nest a few deep at most. */
const MAX_NESTING = 8;

/** The file that a path means in an import, trying extensions and then `index`. */
export function scriptAt(path: string, exists: Exists, isFolder = false): string | undefined {
  const emitted = /\.(jsx?|[cm]js)$/.exec(path)?.[0] ?? "";
  const sources = (SOURCES_OF[emitted] ?? []).map((each) => path.slice(0, -emitted.length) + each);
  const asFile = isFolder ? [] : [...sources, path, ...EXTENSIONS.map((each) => path + each)];
  return asFile.find(exists) ?? EXTENSIONS.map((each) => pathFrom(path, `index${each}`)).find(exists);
}

/** The source file behind `subpath` of the package in `folder`: `.`, `./client` or `#internal`. */
export function packageFileAt(
  folder: string,
  manifest: Fields,
  subpath: string,
  exists: Exists,
): string | undefined {
  const map = subpath.startsWith("#") ? fieldsOf(manifest.imports) : exportsOf(manifest);
  const fields = subpath === "." ? ["source", "types", "typings", "module", "main"] : [];
  const targets = [
    ...(mapped(map, subpath, targetsIn) ?? []),
    ...fields.flatMap((field) => textsOf(manifest[field])),
  ];
  if (!subpath.startsWith("#")) targets.push(subpath, `dist/${subpath}`);
  // A bundler can name its output anything, which leaves the subpath itself as the last resort.
  for (const target of targets) {
    const found = sourceOf(folder, pathFrom("", target), exists);
    if (found) return found;
  }
  return undefined;
}

/** The source files of a package's entry points, by subpath. Patterns are left out. */
export function sourceEntriesOf(folder: string, manifest: Fields, exists: Exists): Map<string, string> {
  const subpaths = new Set([".", ...Object.keys(exportsOf(manifest))]);
  const entries = new Map<string, string>();
  for (const subpath of subpaths) {
    const path = subpath.includes("*") ? undefined : packageFileAt(folder, manifest, subpath, exists);
    if (path && !path.endsWith(".json")) entries.set(subpath, path);
  }
  return entries;
}

function exportsOf({ exports }: Fields): Fields {
  const map = fieldsOf(exports);
  return Object.keys(map).some((key) => key.startsWith(".")) ? map : { ".": exports };
}

/** Collects the targets of every condition, since all of them lead back to the same source. */
function targetsIn(value: unknown, depth = 0): string[] {
  const text = textOf(value);
  if (text !== undefined) return [text];
  const inner = Array.isArray(value) ? value : Object.values(fieldsOf(value));
  return depth < MAX_NESTING ? inner.flatMap((each) => targetsIn(each, depth + 1)) : [];
}

/**
 * Maps build output back to its source. A fresh clone has no output, and a reader wants the source anyway.
 */
function sourceOf(folder: string, target: string, exists: Exists): string | undefined {
  const candidates: string[] = [];
  for (let rest = target.replace(EMITTED, ""); BUILD_FOLDER.test(`${rest}/`); ) {
    rest = `${rest}/`.replace(BUILD_FOLDER, "").replace(/\/$/, "");
    candidates.push(...SOURCE_FOLDERS.map((source) => pathFrom(source, rest)));
  }
  const ordered = /^(dist|build|out)\//.test(target) ? [...candidates, target] : [target, ...candidates];
  for (const candidate of ordered) {
    const found = scriptAt(pathFrom(folder, candidate), exists, candidate === "");
    if (found) return found;
  }
  return undefined;
}
