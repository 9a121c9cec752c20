import { type FromFolder, relativePath } from "../../core/current-folder.js";
import { RepobriefError } from "../../core/errors.js";
import { type CorpusFile, DATA_FOLDER, type PathVerdict } from "../../core/files.js";
import { findPath, rangeBelow } from "../../core/lists.js";
import { byCommand, type Remedy } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import { baseName } from "../../core/paths.js";
import { splitTeamPath } from "../../core/team-paths.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { patternFor } from "../../text/shown-path.js";
import { nearest } from "../../text/wording.js";
import { resolvePart, splitPart } from "./parts.js";
import { looksLikeGlob, matchPattern, splitPatterns } from "./patterns.js";
import { fileSpeltLike, folderSpeltLike, withFoldersAbove } from "./spelling.js";

/** What a target resolves to. `symbol` is the name by which its parts were found. */
export type Target =
  | { kind: "file"; file: CorpusFile; parts?: LineRange[]; symbol?: string }
  | { kind: "folder" | "glob"; files: readonly CorpusFile[] }
  | { kind: "unusable"; verdict: PathVerdict };

/**
 * Tries these meanings in order: a file, a folder, a part of a file, the same
 * three ignoring case, and a glob.
 */
export async function resolveTarget(corpus: Corpus, target: string): Promise<Target> {
  const table = await corpus.table();
  const { files } = table;
  const splits = splitPart(target);
  const listed = async (
    fileAt: (path: string) => CorpusFile | undefined,
    folder: string | undefined,
  ): Promise<Target | undefined> => {
    const file = fileAt(target);
    if (file) return { kind: "file", file };
    const inside = folder === "" ? files : folder && files.slice(...rangeBelow(files, folder));
    if (inside && inside.length > 0) return { kind: "folder", files: inside };
    for (const { path, part } of splits) {
      const owner = fileAt(path);
      if (owner) return { kind: "file", file: owner, ...(await resolvePart(corpus, owner, part)) };
    }
    return undefined;
  };
  const exact = await listed((path) => findPath(files, path), target);
  if (exact) return exact;

  const verdict = await firstPresent(corpus, [target, ...splits.flatMap(({ path }) => path || [])]);
  if (verdict && verdict.status !== "included") return { kind: "unusable", verdict };
  // A case-insensitive disk finds the path under any spelling, but the list of files does not.
  const isGlob = !verdict && looksLikeGlob(target);
  const respelt = await listed(
    (path) => fileSpeltLike(table, path),
    isGlob ? undefined : folderSpeltLike(files, target),
  );
  if (respelt) return respelt;
  if (isGlob) return { kind: "glob", files: matchPattern(files, target, table.paths) };
  if (!verdict)
    throw missingPath(await corpus.explain({ repo: "", path: splits[0]?.path || target }), files, corpus);
  if (verdict.path === target) return { kind: "folder", files: [] };
  const message = `${relativePath(corpus, verdict.path) || "."} is a folder, so it has no part to name.`;
  throw new RepobriefError("invalid_request", message, "Name a file in it.");
}

/**
 * Splits a list such as `a.ts,docs/*.md`. A comma that is part of a path, a
 * position or a symbol's name is kept.
 */
export async function splitTarget(corpus: Corpus, target: string): Promise<string[]> {
  if (!mayBeList(target)) return [target];
  const whole = await corpus.explain({ repo: "", path: splitPart(target).at(-1)?.path ?? target });
  const isOneFile = whole.status !== "missing" && whole.path.includes(",");
  return isOneFile ? [target] : splitPatterns(await corpus.files(), [target]);
}

/** A comma in a signature, a position, a heading or a test's name does not make a list. */
export function mayBeList(target: string): boolean {
  return target.includes(",") && !/\([^)]*,|<[^>]*,|#[^,]*, |#[^,]* .*,/.test(target);
}

async function firstPresent(corpus: Corpus, paths: readonly string[]): Promise<PathVerdict | undefined> {
  for (const path of paths) {
    const verdict = await corpus.explain({ repo: "", path });
    if (verdict.status !== "missing") return verdict;
  }
  return undefined;
}

function missingPath(
  { path, reason }: PathVerdict,
  files: readonly CorpusFile[],
  place: FromFolder,
): RepobriefError {
  const message = `${relativePath(place, path)} ${reason}.`;
  // A single letter is a Windows drive and not a repository.
  if ((splitTeamPath(path)?.repo.length ?? 0) > 1 && !files[0]?.repo)
    return new RepobriefError("path_not_found", message, "", {
      remedy: { action: "use_team", advice: "For a file of the team index, add --team." },
    });
  const paths = withFoldersAbove(files.map((file) => file.path));
  const named = (name: string | undefined): string[] => [...paths].filter((each) => baseName(each) === name);
  const namesakes = named(baseName(path));
  const guess =
    nearest(path, namesakes) ??
    namesakes.find((each) => `/${each}`.endsWith(`/${relativePath(place, path)}`)) ??
    nearest(path, paths) ??
    namesakes[0] ??
    named(nearest(baseName(path), Array.from(paths, baseName)))[0];
  if (guess) {
    const value = relativePath(place, guess);
    return new RepobriefError("path_not_found", message, `Did you mean ${value}?`, {
      remedy: { action: "use_path", value },
    });
  }
  const hint = `Paths start at ${place.currentFolder ? "the current folder" : "the workspace's root"}.`;
  return new RepobriefError("path_not_found", message, hint, {
    remedy: byCommand("`repobrief tree` lists them."),
  });
}

export function unusablePath({ path, status, reason, rule }: PathVerdict, place: FromFolder): RepobriefError {
  const isOurs = rule?.pattern === ".git" || ["REPOBRIEF_HOME", DATA_FOLDER].includes(rule?.source ?? "");
  const refusal = (hint: string, remedy?: Remedy): RepobriefError =>
    new RepobriefError("path_excluded", `${relativePath(place, path)}: ${reason}.`, hint, { remedy });
  if (rule?.source === "--output")
    return refusal("Write the output to another file, or it would replace this one.");
  if (status === "ignored" && !isOurs)
    return refusal("", byCommand(`To use it anyway, add --unignore ${patternFor(place, path)}.`));
  return refusal("Name a text file of the workspace instead.");
}
