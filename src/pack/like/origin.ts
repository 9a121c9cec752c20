import { groupBy } from "../../core/collections.js";
import { relativePath } from "../../core/current-folder.js";
import { RepobriefError } from "../../core/errors.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath, rangeBelow } from "../../core/lists.js";
import { pascalCase } from "../../core/naming.js";
import { singular } from "../../outline/frameworks/inflections.js";
import { type History, listAt } from "../../snapshot/history.js";
import { commitKey } from "../../snapshot/history-keys.js";
import type { PackContext } from "../pack-context.js";
import { resolveTarget, unusablePath } from "../select/targets.js";
import { FeatureName } from "./feature-name.js";
import type { ModelPhrase } from "./phrases.js";
import type { LikeRequest } from "./request.js";

/** What the search for a feature starts from. */
export interface Origin {
  label: string;
  name: FeatureName | undefined;
  /** The files that the request points at: those under a path, or those that a commit added. */
  given: readonly CorpusFile[];
  /** If the feature is a commit: its subject, and the files that it edited. */
  commit?: { subject: string; edited: readonly CorpusFile[] };
}

/**
 * A word in the names of more files than this, or than this share of all files, names the
 * application and not a feature.
 */
const [MAX_NAMED_FILES, MAX_NAMED_SHARE, FEW_FILES] = [80, 0.1, 12];
const LEAST_FEATURE_FILES = 3;
/** A file that a commit added is assumed to have grown by at most this factor since. */
const MAX_GROWTH = 4;
const HASH = /^[\da-f]{7,64}$/i;
const REVISION = /^HEAD$|[~^@]|^[\da-fA-F]{7,64}$/;

/** The origin that a task's phrase names, if files are named after it. */
export async function originOfPhrase(
  { words, isExisting }: ModelPhrase,
  context: PackContext,
): Promise<Origin | undefined> {
  const { scope } = context.selection;
  const subject = FeatureName.ofSubject(words);
  if (!subject) return undefined;
  const most = Math.max(FEW_FILES, Math.min(MAX_NAMED_FILES, scope.length * MAX_NAMED_SHARE));
  const filesOf = (name: FeatureName): CorpusFile[] =>
    scope.filter(({ path }) => name.isIn(path) && roleOf(path) === "source");
  const whole = subject.words.length < words.length ? FeatureName.of(words) : undefined;
  // "Status page" is a feature of its own, while "Gotify form" is one part of a feature.
  const isFeature = whole && filesOf(whole).length >= LEAST_FEATURE_FILES;
  for (const name of isFeature ? [whole] : [subject, ...(whole ? [whole] : [])]) {
    const named = filesOf(name);
    if (named.length > most) continue;
    // A plain word may occur anywhere in a path by chance, so it must start a path segment.
    const isPlain = !isExisting && /^[a-z]+$/.test(name.text);
    const isNamed = named.some(({ path }) => !isPlain || name.leads(path));
    if (isNamed || (isExisting && (await definesType(name, context)))) return originOfName(name);
  }
  return undefined;
}

async function definesType({ words }: FeatureName, { corpus }: PackContext): Promise<boolean> {
  const graph = await corpus.graph();
  return (await graph.definitionsNamed(pascalCase(singular(words.join("_"))))).length > 0;
}

function originOfName(name: FeatureName): Origin {
  return { label: name.text, name, given: [] };
}

/** Yields the possible meanings of a target, likeliest first. Later meanings are looked up only if needed. */
export async function* originsOf(
  target: string,
  request: LikeRequest,
  context: PackContext,
): AsyncGenerator<Origin> {
  const { scope } = context.selection;
  const file = findPath(scope, target);
  const given = file ? [file] : scope.slice(...rangeBelow(scope, target));
  if (target !== "" && given.length > 0) {
    const name = FeatureName.ofPath(target);
    yield { label: name?.text ?? relativePath(context.corpus, target), name, given };
  }
  if (!REVISION.test(target) && !/\/|\.[a-z]+$/.test(target)) {
    const words = target.split(/\s+/);
    for (const name of [FeatureName.of(words), FeatureName.ofSubject(words)])
      if (name) yield originOfName(name);
  }
  const commit = await originOfCommit(target, request, context);
  if (commit) yield commit;
  else if (/\/|\.[a-z]+$/.test(target)) {
    // This explains a path that is missing or ignored, and finds one that is spelt in another case.
    const found = await resolveTarget(context.corpus, target);
    if (found.kind === "unusable") throw unusablePath(found.verdict, context.corpus);
    const files = (found.kind === "file" ? [found.file] : found.files).filter(({ path }) =>
      findPath(scope, path),
    );
    if (files.length > 0)
      yield { label: relativePath(context.corpus, target), name: commonName(files), given: files };
  }
}

async function originOfCommit(
  target: string,
  { commitNamed }: LikeRequest,
  { corpus, selection }: PackContext,
): Promise<Origin | undefined> {
  const hash = commitNamed ? await commitNamed(target) : HASH.exec(target)?.[0].toLowerCase();
  if (!hash) return undefined;
  const history = await corpus.history();
  const commit = history.commitsWith([commitKey(hash)]).find((each) => history.at(each).id.startsWith(hash));
  if (commit === undefined) {
    if (!commitNamed) return undefined;
    throw new RepobriefError(
      "unknown_revision",
      `The commit ${JSON.stringify(target)} is a merge, or is not in the recent history of these files.`,
      "",
      {
        remedy: {
          action: "choose_commit",
          advice: "Name a commit that `git log --no-merges` shows, or read its branch with --ref.",
        },
      },
    );
  }
  const { id, subject, paths } = history.at(commit);
  const files = paths.flatMap((path) => findPath(selection.scope, path) ?? []);
  const counts = (await corpus.linesChanged([id])).get(id);
  const given: CorpusFile[] = [];
  for (const file of files.filter(({ path }) => firstCommitOf(path, history) === commit)) {
    // If a file is older than the history, its first known commit wrote little of it.
    const { added = Infinity, removed = 0 } = counts?.find(({ path }) => path === file.path) ?? {};
    if (removed === 0 && added * MAX_GROWTH >= (await corpus.text(file)).split("\n").length) given.push(file);
  }
  const edited = files.filter((file) => !given.includes(file));
  return { label: `commit ${id.slice(0, 8)}`, name: commonName(given), given, commit: { subject, edited } };
}

/** Returns the feature name that occurs in the most of these files' paths. */
function commonName(files: readonly CorpusFile[]): FeatureName | undefined {
  const names = files.flatMap(({ path }) => FeatureName.ofPath(path) ?? []);
  const counted = Array.from(groupBy(names, ({ text }) => text).values(), ([name]) => ({
    name,
    count: files.filter(({ path }) => name?.isIn(path)).length,
  }));
  return counted.sort((a, b) => b.count - a.count)[0]?.name;
}

/** Returns a file's oldest commit in the history. */
export function firstCommitOf(path: string, history: History): number | undefined {
  return history.commitsTo(path).at(-1);
}

export function pathsOfCommit(commit: number, history: History): string[] {
  return Array.from(listAt(history.pathsByCommit, commit), (path) => history.paths.at(path));
}
