import { statSync } from "node:fs";
import { basename, isAbsolute, join, posix, resolve, sep } from "node:path";
import { currentFolderOf, targetInside } from "../../config/real-path.js";
import { unlessSystemError } from "../../core/errors.js";
import { splitTeamPath } from "../../core/team-paths.js";
import { splitPart } from "../../pack/select/parts.js";
import { isRoute } from "../../pack/select/routes.js";
import { mayBeList } from "../../pack/select/targets.js";
import { escapePattern, splitAtCommas } from "../../text/path-pattern.js";
import { isPresent } from "../../workspace/ignore/rule-sources.js";
import type { RequestKind } from "../requests.js";

/** Where a request's paths were typed. */
interface Origin {
  root: string;
  currentFolder: string;
  /** What the request reads, if not the files on disk. Named repositories need not include this workspace. */
  source?: "commit" | "team" | "named repositories";
}

type Rewrite = (text: string, origin: Origin) => string;

/** How to convert the text, or list of texts, in each field of this name at any depth. */
const TEAM_FIELDS: Readonly<Record<string, Rewrite>> = {
  files: eachOf(pathAt),
  folders: pathAt,
  openFiles: pathAt,
  have: pathAt,
  targets: pathAt,
  target: pathAt,
  path: pathAt,
};
/**
 * These fields are converted only for a workspace. In the team index, patterns and filters apply within each
 * repository.
 */
const FIELDS: Readonly<Record<string, Rewrite>> = {
  ...TEAM_FIELDS,
  directories: pathAt,
  taskFile: pathAt,
  issueFile: pathAt,
  like: pathIfExists,
  patterns: eachOf(patternBelow),
  mapPatterns: eachOf(patternBelow),
  include: eachOf(patternAt),
  excludePatterns: eachOf(patternAt),
  unignore: eachOf(patternBelow),
};
/** `from` and `to` are paths only in a trace. In other requests they are revisions. */
const TRACE_FIELDS: Readonly<Record<string, Rewrite>> = { ...FIELDS, from: pathAt, to: pathAt };
const NESTED = new Set(["filters", "choices", "cursor", "unsaved"]);

/** Converts a request to what it would have been if typed at the root. */
export function requestFromRoot<T extends object>(
  kind: RequestKind,
  request: T,
  root: string,
  cwd: string,
): T {
  const origin = { root, currentFolder: currentFolderOf(root, cwd), source: sourceOf(request) };
  if (origin.currentFolder === "") return request;
  const isTeam = origin.source !== undefined && origin.source !== "commit";
  const fields = kind === "trace" ? TRACE_FIELDS : isTeam ? TEAM_FIELDS : FIELDS;
  const rewrite = (name: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((each) => rewrite(name, each));
    if (typeof value === "string") return fields[name]?.(value, origin) ?? value;
    return NESTED.has(name) && value ? rewriteAll(value) : value;
  };
  const rewriteAll = (value: object): object =>
    Object.fromEntries(Object.entries(value).map(([name, each]) => [name, rewrite(name, each)]));
  return rewriteAll(request) as T;
}

/** Converts each item of a comma-separated list. The list is split for good later, when the files are known. */
function eachOf(rewrite: Rewrite): Rewrite {
  return (typed, origin) => {
    // The folders before a glob's wildcard may have a comma in their name.
    const start = typed.replace(/^!|\/[^/]*[*?].*/g, "");
    const here = join(origin.root, origin.currentFolder);
    const isName = start.includes(",") && isPresent(join(here, splitPart(start).at(-1)?.path ?? start));
    if (!mayBeList(typed) || isName) return rewrite(typed, origin);
    const items = splitAtCommas(typed);
    const rewritten = items.map((item) => rewrite(item, origin));
    return rewritten.every((item, at) => item === items[at]) ? typed : rewritten.join(",");
  };
}

function sourceOf({
  ref,
  team,
  repos,
}: {
  ref?: string;
  team?: boolean;
  repos?: readonly string[];
}): Origin["source"] {
  if (repos?.length) return "named repositories";
  return team ? "team" : ref === undefined ? undefined : "commit";
}

function existsIn(folder: string, typed: string): boolean {
  return [{ path: typed }, ...splitPart(typed)].some(({ path }) => isPresent(join(folder, path)));
}

/**
 * Converts a typed path. A symbol's name becomes a path in the current folder too, from which `typedAs` recovers it.
 */
function pathAt(typed: string, origin: Origin): string {
  const { root, currentFolder, source } = origin;
  const here = join(root, currentFolder);
  if (isAbsolute(typed) || splitTeamPath(typed)) return typed;
  if (source === "named repositories" && !isExplicitlyRelative(typed)) return typed;
  if (!existsIn(here, typed)) {
    // A whole entry from `show`, such as `Cart.add ../cart.ts:12`, means its location.
    const [, place] = / (\S+:\d+(?:-\d+)?)$/.exec(typed) ?? [];
    if (place && existsIn(here, place)) return pathAt(place, origin);
    if (isRoute(typed)) return typed;
    // Git prints paths from the top of the repository. But a bare word is more likely a symbol than a folder at the
    // top.
    const isFromTop = source === undefined && existsIn(root, typed) && !isBareFolder(root, typed);
    if (!isExplicitlyRelative(typed) && (source === "team" || isFromTop)) return typed;
  }
  // A glob without a slash matches at any depth, unless a `./` anchors it.
  const isFloating = basename(typed) === typed && /(?<!\()\*|\{.*,.*\}/.test(typed) && !existsIn(here, typed);
  const absolute = resolve(here, isFloating ? "**" : "", typed);
  const path = targetInside(root, absolute);
  if (path === undefined) return absolute;
  return path.includes("/") ? path : `./${path}`;
}

function isBareFolder(root: string, typed: string): boolean {
  return !/[./]/.test(typed) && unlessSystemError(() => statSync(join(root, typed)).isDirectory()) === true;
}

function isExplicitlyRelative(typed: string): boolean {
  return /^\.\.?(\/|$)/.test(typed.replaceAll(sep, "/"));
}

/** Converts a text only if it is a path, since it may also be a feature's name or a revision. */
function pathIfExists(typed: string, origin: Origin): string {
  const isPath = isExplicitlyRelative(typed) || existsIn(join(origin.root, origin.currentFolder), typed);
  return isPath ? pathAt(typed, origin) : typed;
}

/** A filter with a slash starts at the current folder. A filter without one matches at any depth in the workspace. */
function patternAt(typed: string, origin: Origin): string {
  return typed.slice(0, -1).includes("/") || /^!?\.\.?\/?$/.test(typed) ? patternBelow(typed, origin) : typed;
}

/** Converts a pattern as if it were in an ignore file in the current folder. It may also start with `../`. */
function patternBelow(typed: string, { currentFolder }: Origin): string {
  const [, negation = "", pattern = ""] = /^(!?)(.*)$/s.exec(typed) ?? [];
  const isAnchored = pattern.slice(0, -1).includes("/") || isExplicitlyRelative(pattern);
  return negation + posix.join("/", escapePattern(currentFolder), isAnchored ? "" : "**", pattern);
}
