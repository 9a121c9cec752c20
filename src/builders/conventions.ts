import { list } from "../config/values.js";
import { baseName, folderOf, joinPath } from "../core/paths.js";
import { compilePattern } from "../text/path-pattern.js";

/** Lists the files in a folder or, with `isDeep`, anywhere below it. */
export type ListFolder = (folder: string, isDeep: boolean) => readonly string[];

/** A file that may hold conventions, and the folder that it applies to. */
export interface Guide {
  path: string;
  folder: string;
}

/** Where convention files are, most important first. A rule file has a header that says when it applies. */
const PLACES: readonly { inside: string; name: RegExp; isRule?: boolean }[] = [
  { inside: "", name: /^agents\.md$/i },
  { inside: "", name: /^claude\.md$/i },
  { inside: ".claude", name: /^claude\.md$/i },
  { inside: ".github", name: /^copilot-instructions\.md$/i },
  { inside: ".github/instructions", name: /\.instructions\.md$/i, isRule: true },
  { inside: "", name: /^\.cursorrules$/ },
  { inside: ".cursor/rules", name: /\.mdc?$/i, isRule: true },
  ...["", ".github", "docs"].map((inside) => ({ inside, name: /^contributing(\.(md|rst|txt|adoc))?$/i })),
];
const RULE = /(^|\/)\.(cursor\/rules|github\/instructions)\//;
const HEADER = /^\s*---[ \t]*\n((?:.*\n)*?)---/;

/** Finds the convention files in the root, and in each folder above any of the paths. */
export function findGuides(paths: readonly string[], listFolder: ListFolder): Guide[] {
  const folders = new Set([""]);
  for (const path of paths)
    for (let above = folderOf(path); !folders.has(above); above = folderOf(above)) folders.add(above);
  const guides = PLACES.flatMap(({ inside, name, isRule = false }) =>
    [...folders].sort().flatMap((folder) =>
      listFolder(joinPath(folder, inside), isRule)
        .filter((path) => name.test(baseName(path)))
        .map((path) => ({ path, folder })),
    ),
  );
  return [...new Map(guides.map((guide) => [guide.path, guide])).values()];
}

/** Whether a convention file applies to work on these files. */
export function applies({ path, folder }: Guide, text: string, paths: readonly string[]): boolean {
  if (text.trim() === "") return false;
  if (!RULE.test(path)) return true;
  // The header is read with patterns, because Cursor writes `globs: *.ts`, which is not valid YAML.
  const header = HEADER.exec(text.slice(0, 10_000))?.[1] ?? "";
  if (/^alwaysApply:\s*["']?true/im.test(header)) return true;
  const value = /^(?:globs|applyTo):(.*(?:\n[ \t-].*)*)/m.exec(header)?.[1] ?? "";
  const globs = list
    .parse(
      value
        .replace(/[ \t]#.*/g, "")
        .replace(/^\s*\[(.*)\]\s*$/s, "$1")
        .replace(/^\s*- /gm, "")
        .replace(/["']/g, ""),
    )
    .map((glob) => glob.replace(/^\.?\//, "").replace(/\/$/, "/**"))
    .filter((glob) => glob !== "" && !glob.startsWith("!"));
  const tests = globs.flatMap((glob) => compilePattern(glob, glob.includes("/")) ?? []);
  const matches = (each: string): boolean => tests.some((test) => test(each));
  const prefix = folder && `${folder}/`;
  return paths.some(
    (each) => each.startsWith(prefix) && (matches(each.slice(prefix.length)) || matches(each)),
  );
}
