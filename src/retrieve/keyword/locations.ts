import { posix } from "node:path";
import { getOrCreate, maxOf } from "../../core/collections.js";
import type { LineRange } from "../../core/outline.js";
import { baseName, extensionOf, folderOf, subjectNameOf } from "../../core/paths.js";
import { ownPath } from "../../core/team-paths.js";
import type { PathPostings } from "../../snapshot/path-index.js";
import { pathPostings } from "../../snapshot/path-index.js";
import type { Location } from "../query/locations.js";
import type { Measurers, Search } from "../retriever.js";
import { eachFile } from "../retriever.js";

type PathsOf = (key: string) => string[];

const MODULE_WEIGHT = 0.25;

const BY_BARE_NAME = pathPostings("lower bare name", (path) => [bareName(path).toLowerCase()]);
const BY_SUBJECT = pathPostings("subject name", (path) => [subjectNameOf(path)]);

/** The files that the query's paths, links, modules and stack frames point at. */
export function matchLocations({ findings, query, corpus }: Search): Measurers {
  const { table, inScope } = findings;
  const pathsWith = (field: PathPostings, key: string): string[] =>
    table.paths.find(field, key).flatMap((id) => (inScope[id] ? table.at(id).path : []));
  const byLowerName: PathsOf = (name) => pathsWith(BY_BARE_NAME, name);
  const byName: PathsOf = (name) => byLowerName(name.toLowerCase()).filter((path) => bareName(path) === name);
  const bySubject: PathsOf = (name) => pathsWith(BY_SUBJECT, name);
  const filesAt = (location: Location): string[] => {
    // A path relative to the current folder wins over files of the same name in other packages.
    const typed = posix.join(corpus.currentFolder ?? "", `${location.parts.join("/")}${location.extension}`);
    if (corpus.currentFolder && byName(bareName(typed)).includes(typed)) return [typed];
    const exact = filesMeant(location, byName, String);
    // Windows and macOS take a path in any case. A bare name, such as Node.js, need not be a path.
    const isPath = location.line !== undefined || location.parts.length > 1;
    return exact.length > 0 || !isPath
      ? exact
      : filesMeant(location, byLowerName, (text) => text.toLowerCase());
  };
  const pointers = new Map<string, Location[]>();
  const frames: { depth: number; meant: string[] }[] = [];
  for (const location of query.locations) {
    const { extension, line, depth } = location;
    const meant = extension ? filesAt(location) : modulesMeant(location, bySubject);
    for (const path of meant) getOrCreate(pointers, path, () => []).push(location);
    if (depth !== undefined && meant.length > 0) frames.push({ depth, meant });
    const signal = depth !== undefined ? "in-trace" : line ? "named-line" : "named";
    // A report often names a module only to import from it.
    for (const path of meant) findings.find(signal, path, (extension ? 1 : MODULE_WEIGHT) / meant.length);
    // A short task names a file because it is about that file.
    for (const path of extension ? meant : [])
      findings.measure("named-alone", path, (1 - query.length) / meant.length);
  }
  // Frames outside the workspace add no depth, and neither does a second frame in the same file.
  const reached = new Set<string>();
  for (const { meant } of frames.sort((a, b) => a.depth - b.depth)) {
    const nearness = 1 / (1 + reached.size) / meant.length;
    for (const path of meant) findings.measure("trace-depth", path, nearness);
    // When the query is only a trace, the user wants the place of the failure.
    for (const path of query.isTraceAlone ? meant : []) findings.measure("trace-alone", path, nearness);
    reached.add(meant.join());
  }

  const measureChunks = eachFile((candidate) => {
    const { file, features } = candidate;
    const pointing = pointers.get(file.path) ?? [];
    for (const [rank, { line, within, depth }] of pointing
      .toSorted((a, b) => (a.depth ?? 0) - (b.depth ?? 0))
      .entries()) {
      const weight = depth === undefined ? 1 : 1 / Math.sqrt(1 + rank);
      if (line) candidate.measure("chunk-line", line, weight);
      // The trace may be from another version of the file, so a function's name is more reliable than its line.
      const distanceOf = ({ startLine, endLine }: LineRange): number =>
        Math.max(0, startLine - (line ?? 0), (line ?? 0) - endLine);
      const named = candidate.functions
        .filter(({ symbol }) => features.nameOf(symbol) === within)
        .map(({ symbol }) => features.rangeOf(symbol));
      const [nearest] = named.sort((a, b) => distanceOf(a) - distanceOf(b));
      if (nearest) candidate.measure("chunk-frame", nearest, weight);
    }
  });
  return { measureChunks };
}

function bareName(path: string): string {
  const name = baseName(path);
  return name.slice(0, name.length - extensionOf(path).length);
}

/** Finds the files that a written path may mean. It may have more leading folders than the real path, or fewer. */
function filesMeant(location: Location, byName: PathsOf, spell: (text: string) => string): string[] {
  const [{ extension = "", depth }, parts] = [location, location.parts.map(spell)];
  const namesakes = byName(parts.at(-1) ?? "").filter(
    (path) => extensionOf(path) === extension.toLowerCase(),
  );
  const depths = namesakes.map((path) => {
    const folders = spell(folderOf(ownPath(path)))
      .split("/")
      .filter(Boolean);
    const shared = sharedEnd(folders, parts.slice(0, -1));
    // A stack frame whose folders all differ refers to a file of the same name in another project.
    const isWhole = shared === Math.min(folders.length, parts.length - 1);
    return isWhole || shared > 0 ? shared + 1 : depth === undefined ? 0.5 : 0;
  });
  return best(namesakes, depths);
}

/** Finds a module's file by the longest run of parts that ends a path: `shop.cart.Cart.add` is `shop/cart.py`. */
function modulesMeant({ parts }: Location, bySubject: PathsOf): string[] {
  const found = parts.flatMap((part, at) =>
    (at === 0 ? [] : bySubject(part)).map((path) => {
      const folders = path.split("/").slice(0, bareName(path).startsWith(part) ? -1 : -2);
      const shared = sharedEnd(
        folders.filter((folder) => folder !== "src"),
        parts.slice(0, at),
      );
      return { path, depth: shared === 0 ? 0 : shared + at / 100 };
    }),
  );
  return best(
    found.map(({ path }) => path),
    found.map(({ depth }) => depth),
  );
}

function sharedEnd(folders: readonly string[], parts: readonly string[]): number {
  const fold = (name: string | undefined): string | undefined => name?.replaceAll("-", "_");
  let count = 0;
  while (
    count < Math.min(folders.length, parts.length) &&
    fold(folders.at(-1 - count)) === fold(parts.at(-1 - count))
  )
    count++;
  return count;
}

function best(paths: readonly string[], depths: readonly number[]): string[] {
  const most = maxOf(depths);
  return paths.filter((_, index) => most > 0 && depths[index] === most);
}
