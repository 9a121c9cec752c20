import { countLeading } from "../../core/collections.js";
import type { Corpus, CorpusFile, PathVerdict } from "../../core/corpus.js";
import { RepobriefError } from "../../core/errors.js";
import { findPath } from "../../core/lists.js";
import type { LineRange } from "../../core/outline.js";
import { baseName, folderOf } from "../../core/paths.js";
import { nearest } from "../../text/wording.js";
import { resolvePart, splitPart } from "./parts.js";
import { looksLikeGlob, matchPattern } from "./patterns.js";

/** What one named path stands for. */
export type Target =
  | { kind: "file"; file: CorpusFile; parts?: LineRange[] }
  | { kind: "folder" | "glob"; files: readonly CorpusFile[] }
  | { kind: "unusable"; verdict: PathVerdict };

/** Tries the readings in order: a file, a folder, a part of a file, and last a glob. */
export async function resolveTarget(corpus: Corpus, target: string): Promise<Target> {
  const files = await corpus.files();
  const indexOf = (path: string): number => countLeading(files, (file) => file.path < path);

  const file = findPath(files, target);
  if (file) return { kind: "file", file };
  // Files are sorted, and "0" is the character after "/".
  const inside = target === "" ? files : files.slice(indexOf(`${target}/`), indexOf(`${target}0`));
  if (inside.length > 0) return { kind: "folder", files: inside };
  const readings = splitPart(target);
  for (const { path, part } of readings) {
    const owner = findPath(files, path);
    if (owner) return { kind: "file", file: owner, parts: await resolvePart(corpus, owner, part) };
  }

  for (const path of [target, ...readings.map((reading) => reading.path)]) {
    const verdict = await corpus.explain({ repo: "", path });
    if (verdict.status === "included" && path === target) return { kind: "folder", files: [] };
    if (verdict.status === "included") {
      throw new RepobriefError(
        "invalid_request",
        `${path} is a folder, so it has no part to name.`,
        "Name a file in it.",
      );
    }
    if (verdict.status !== "missing") return { kind: "unusable", verdict };
  }
  if (looksLikeGlob(target)) return { kind: "glob", files: matchPattern(files, target) };
  throw missingPath(await corpus.explain({ repo: "", path: readings[0]?.path ?? target }), files);
}

function missingPath({ path, reason }: PathVerdict, files: readonly CorpusFile[]): RepobriefError {
  const paths = new Set<string>();
  for (const file of files) {
    for (let part = file.path; part !== "" && !paths.has(part); part = folderOf(part)) paths.add(part);
  }
  const named = (name: string | undefined): string[] => [...paths].filter((each) => baseName(each) === name);
  const namesakes = named(baseName(path));
  const guess =
    nearest(path, namesakes) ??
    namesakes.find((each) => each.endsWith(`/${path}`)) ??
    nearest(path, paths) ??
    namesakes[0] ??
    named(nearest(baseName(path), Array.from(paths, baseName)))[0];
  const hint = guess
    ? `Did you mean ${guess}?`
    : "Paths start at the workspace's root. `repobrief tree` lists them.";
  return new RepobriefError("path_not_found", `${path} ${reason}.`, hint);
}

export function unusablePath({ path, status, reason, rule }: PathVerdict): RepobriefError {
  const isOurs = rule?.pattern === ".git" || rule?.source === "REPOBRIEF_HOME";
  let hint = "Name a text file of the workspace instead.";
  if (rule?.source === "--output") hint = "Write the output to another file, or it would replace this one.";
  else if (status === "ignored" && !isOurs)
    hint = `To use it anyway, add --unignore ${JSON.stringify(`/${path}`)}.`;
  return new RepobriefError("path_excluded", `${path}: ${reason}.`, hint);
}
