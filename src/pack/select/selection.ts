import type { Choice, Mode } from "../../core/choices.js";
import { getOrCreate } from "../../core/collections.js";
import { type FromFolder, relativePath } from "../../core/current-folder.js";
import type { CorpusFile, PathVerdict, Skip } from "../../core/files.js";
import { rangeBelow } from "../../core/lists.js";
import { byCommand } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import { byPath, isWithin } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { escapePattern } from "../../text/path-pattern.js";
import { shownPath } from "../../text/shown-path.js";
import { type Chosen, lostChoices, resolveChoices } from "./choices.js";
import { resolveTargetOrName } from "./named-targets.js";
import { matchPattern, matchPatterns, splitPatterns } from "./patterns.js";
import { splitTarget, unusablePath } from "./targets.js";
import { typedAs } from "./typed.js";

export interface SelectionRequest {
  /** Files, folders, parts and globs, relative to the root. */
  targets: readonly string[];
  patterns: readonly string[];
  include: readonly string[];
  exclude: readonly string[];
  map: readonly string[];
  choices: readonly Choice[];
  /** The patterns from the settings. Whatever the request names overrides them. */
  defaults: { patterns: readonly string[]; exclude: readonly string[] };
  hasTask: boolean;
  /** Unless this is set, a request with no paths and no task is limited to the current folder. */
  coversWorkspace?: boolean;
}

export interface NamedFile {
  file: CorpusFile;
  /** The parts are absent if the whole file is wanted. */
  parts?: LineRange[];
  /** True if the file was named directly, and not through a folder or a pattern. */
  literal: boolean;
  reason: string;
  /**
   * The separate requests, for a file that is wanted both in parts and whole. The parts may
   * fit when the whole does not.
   */
  requests?: NamedFile[];
}

export interface Selection {
  /** Whether the request chose files at all. If so, and there is no task, nothing else is shown. */
  isExplicit: boolean;
  named: NamedFile[];
  /** The files to show as signatures only. */
  mapped: CorpusFile[];
  /**
   * The files that a task may not add source from, because they are mapped or only
   * their named parts may be shown.
   */
  fixed: ReadonlySet<CorpusFile>;
  /** The files that a task searches and the file map lists, sorted by path. They include the named files. */
  scope: readonly CorpusFile[];
  /** The files of each folder and pattern in the request, and of the current folder. */
  groups: (readonly CorpusFile[])[];
  /** The files that the request itself excludes. */
  excluded: ReadonlySet<CorpusFile>;
  /** The current folder, if the request is limited to it. */
  keptTo?: string;
  /** The paths that were named but are ignored or skipped. */
  refused: Skip[];
}

export async function select(corpus: Corpus, typed: SelectionRequest, run: Run): Promise<Selection> {
  const { files, paths: index } = await corpus.table();
  const request = await withListsSplit(corpus, typed);
  if (files.length === 0)
    run.warn({
      code: "no_files",
      message: "The workspace has no usable files.",
      remedy: byCommand("`repobrief tree --why PATH` says why one is out."),
    });
  const unmatched = (kind: string, pattern: string): void => {
    const advice = pattern.includes("\\")
      ? " In a pattern a backslash escapes, so divide folders with /."
      : "";
    // An anchored pattern was typed from the current folder.
    const shown = corpus.currentFolder
      ? pattern.replace(/(?<=^!?)\/(.*)/s, (_, path: string) => relativePath(corpus, path))
      : pattern;
    run.warn(`${kind} ${JSON.stringify(shown)} matches no file.${advice}`);
  };
  const matching = (kind: string, patterns: readonly string[]): Set<CorpusFile> =>
    matchPatterns(files, patterns, { index, onUnmatched: (pattern) => unmatched(kind, pattern) });
  const excluded = matching("The exclude pattern", request.exclude);
  const included = request.include.length > 0 ? matching("The include pattern", request.include) : undefined;
  const outByDefault = matchPatterns(files, request.defaults.exclude, { index });
  /** The settings' excludes apply within a group, but cannot empty a group that was asked for. */
  const withoutDefaultExcludes = (group: readonly CorpusFile[]): readonly CorpusFile[] => {
    const kept = group.filter((file) => !outByDefault.has(file));
    return kept.length > 0 ? kept : group;
  };

  const named = new Map<CorpusFile, NamedFile>();
  const partsOf = new Map<CorpusFile, LineRange[]>();
  const nameFile = ({ file, parts }: { file: CorpusFile; parts?: LineRange[] }): void => {
    if (!parts) named.set(file, { file, literal: true, reason: "named" });
    else for (const part of parts) getOrCreate(partsOf, file, () => []).push(part);
  };
  const refused: PathVerdict[] = [];
  const groups: Selection["groups"] = [];
  const addGroup = (group: readonly CorpusFile[], reason: string): void => {
    groups.push(included ? group.filter((file) => included.has(file)) : group);
    for (const file of withoutDefaultExcludes(group)) {
      if (!named.has(file) && included?.has(file) !== false)
        named.set(file, { file, literal: false, reason });
    }
  };
  const addMatches = (group: readonly CorpusFile[], pattern: string): void => {
    if (group.length === 0) unmatched("The pattern", pattern);
    addGroup(group, `matches ${pattern}`);
  };
  for (const text of new Set(request.targets)) {
    await run.pause();
    for (const target of await resolveTargetOrName(corpus, text, run)) {
      if (target.kind === "unusable") refused.push(target.verdict);
      else if (target.kind === "file") nameFile(target);
      else if (target.kind === "glob") addMatches(target.files, typedAs(corpus, text));
      else {
        if (target.files.length === 0) run.warn(`The folder ${shownPath(corpus, text)} has no usable files.`);
        addGroup(target.files, `in the folder ${relativePath(corpus, text) || "."}`);
      }
    }
  }
  for (const pattern of request.patterns) addMatches(matchPattern(files, pattern, index), pattern);
  if (refused[0] && refused.length === new Set(request.targets).size && groups.length === 0)
    throw unusablePath(refused[0], corpus);
  for (const { path, reason } of refused) run.warn(`${relativePath(corpus, path)} is left out: ${reason}.`);

  const chosen = await resolveChoices(corpus, request.choices, run);
  const chosenAs = (wanted: Mode): Chosen["groups"] => chosen.groups.filter(({ mode }) => mode === wanted);
  for (const each of chosen.files) nameFile(each);
  for (const { path, files } of chosenAs("full"))
    addGroup(files, `in the folder ${relativePath(corpus, path) || "."}`);
  const fixed = new Set<CorpusFile>();
  for (const file of chosenAs("off").flatMap(({ files }) => files))
    if (!named.get(file)?.literal) (partsOf.has(file) ? fixed : excluded).add(file);
  const mapGroups = chosenAs("map").map(({ files }) => files);

  const namesNothing =
    request.targets.length + request.patterns.length + request.map.length === 0 &&
    request.choices.every(({ mode }) => mode === "auto" || mode === "off");
  const usesDefaults = request.defaults.patterns.length > 0 && (namesNothing || request.hasTask);
  const keptTo = namesNothing ? folderKeptTo(request, corpus) : undefined;
  const own = keptTo === undefined ? undefined : files.slice(...rangeBelow(files, keptTo));
  if (own?.length === 0 && files.length > 0) run.warn("The current folder has no usable files.");
  const narrowed = (matched: ReadonlySet<CorpusFile>): CorpusFile[] =>
    own?.filter((file) => matched.has(file)) ?? [...matched];
  const byDefault =
    usesDefaults && !included
      ? narrowed(matching("The settings' pattern", request.defaults.patterns))
      : undefined;
  // Running in a folder counts as asking for it, so the settings' patterns cannot empty it either.
  const limited = included ? narrowed(included) : own && byDefault?.length === 0 ? undefined : byDefault;
  const searched = limited ?? own;
  const pool = searched && new Set(withoutDefaultExcludes(searched));
  if (pool && limited && groups.length === 0 && !request.hasTask)
    addGroup([...pool], "matches an include pattern");
  // A file whose `map` choice was lost can be shown in full only through a task or a group.
  const lost = chosen.lost.filter(({ mode }) => mode === "off" || request.hasTask || groups.length > 0);
  if (lost.length > 0) throw lostChoices(lost, corpus);

  const mapped = [
    ...new Set([[...matching("The map pattern", request.map)], ...mapGroups].flatMap(withoutDefaultExcludes)),
  ].filter((file) => !named.get(file)?.literal && !fixed.has(file));
  for (const file of mapped) fixed.add(file);
  for (const file of fixed) named.delete(file);
  const isSearched = (file: CorpusFile): boolean => pool?.has(file) ?? !outByDefault.has(file);
  for (const [file, parts] of partsOf) {
    const whole = named.get(file);
    const inParts: NamedFile = { file, parts, literal: true, reason: "named" };
    named.set(file, whole ? { file, literal: true, reason: "named", requests: [inParts, whole] } : inParts);
    if (!whole && !isSearched(file)) fixed.add(file);
  }
  for (const file of excluded) {
    if (named.get(file)?.literal)
      run.warn(`${relativePath(corpus, file.path)} is left out: an exclude pattern matches it.`);
    named.delete(file);
  }
  const wanted = (file: CorpusFile): boolean => !excluded.has(file);
  const isMapped = new Set(mapped);
  const isInScope = (file: CorpusFile): boolean =>
    wanted(file) && (isSearched(file) || named.has(file) || isMapped.has(file));
  const scope = pool || outByDefault.size + excluded.size > 0 ? files.filter(isInScope) : files;
  return {
    isExplicit: !namesNothing || groups.length > 0,
    named: [...named.values()],
    mapped: mapped.filter(wanted),
    fixed,
    scope: scope.length === files.length ? files : scope,
    excluded,
    keptTo,
    groups: [
      ...groups,
      ...mapGroups,
      ...(corpus.currentFolder ? [files.slice(...rangeBelow(files, corpus.currentFolder))] : []),
      ...[...request.include, ...request.map].map((pattern) => matchPattern(files, pattern, index)),
    ],
    refused: refused.map(({ path, reason }) => ({ path, reason })),
  };
}

async function withListsSplit(corpus: Corpus, request: SelectionRequest): Promise<SelectionRequest> {
  const { files, paths: index } = await corpus.table();
  const divided = (patterns: readonly string[]): string[] => splitPatterns(files, patterns, index);
  const targets: string[] = [];
  for (const target of request.targets) targets.push(...(await splitTarget(corpus, target)));
  return {
    ...request,
    targets,
    patterns: divided(request.patterns),
    include: divided(request.include),
    exclude: divided(request.exclude),
    map: divided(request.map),
    defaults: { patterns: divided(request.defaults.patterns), exclude: divided(request.defaults.exclude) },
  };
}

/**
 * Returns the folder that limits a request without paths, if any. An include pattern
 * may reach outside the folder.
 */
function folderKeptTo(request: SelectionRequest, { currentFolder }: FromFolder): string | undefined {
  if (!currentFolder || request.hasTask || request.coversWorkspace) return undefined;
  const isOutside = (pattern: string): boolean =>
    pattern.startsWith("/") && !isWithin(pattern, `/${escapePattern(currentFolder)}`);
  return request.include.some(isOutside) ? undefined : currentFolder;
}

/** The files that a command without a task works on. */
export function chosenFiles({ isExplicit, named, mapped, scope }: Selection): readonly CorpusFile[] {
  return isExplicit ? [...new Set([...named.map(({ file }) => file), ...mapped])].sort(byPath) : scope;
}
