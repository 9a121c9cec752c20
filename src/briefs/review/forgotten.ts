import type { ChangeSet } from "../../builders/git-operations.js";
import { getOrCreate } from "../../core/collections.js";
import { relativePath } from "../../core/current-folder.js";
import { roleOf } from "../../core/file-role.js";
import { findPath } from "../../core/lists.js";
import { byCommand } from "../../core/notice.js";
import { baseName } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { lastName, outerName } from "../../graph/unit.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Lines } from "../../text/lines.js";
import { listSome, plural } from "../../text/wording.js";

/** An unchanged file that perhaps should have changed too. */
export interface Forgotten {
  path: string;
  line?: number;
  reason: string;
}

const CO_CHANGE = { commitsRead: 50, leastShared: 3, leastShare: 0.5, maxPaths: 20 };
const MAX_NAMES = 60;
/** A name that more files than this mention is taken for a common word. */
const MAX_MENTIONING = 20;
/** Changelogs describe the past, and are right to keep an old name. */
const HISTORIES = /^(change|history|news|release)/i;
/** Matches a name of several words, which seldom occurs by chance. */
const DISTINCTIVE = /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]/;

/** Finds the files that were in most of the past commits to some changed file, most consistent first. */
export async function coChangedFiles(corpus: Corpus, { files, commits }: ChangeSet): Promise<Forgotten[]> {
  const [present, own] = [await corpus.files(), new Set(commits.map(({ id }) => id))];
  const changed = new Map(
    files.flatMap(
      ({ path, oldPath = path }) =>
        [
          [path, path],
          [oldPath, path],
        ] as const,
    ),
  );
  const commitsByPath = new Map<string, (readonly string[])[]>();
  for (const { id, paths } of (await corpus.history()).changesTo(changed.keys()))
    for (const path of own.has(id) || paths.length > CO_CHANGE.maxPaths ? [] : paths) {
      const name = changed.get(path);
      if (name !== undefined) getOrCreate(commitsByPath, name, () => []).push(paths);
    }
  const best = new Map<string, Forgotten & { strength: number }>();
  for (const [source, all] of commitsByPath) {
    const [past, counts] = [all.slice(0, CO_CHANGE.commitsRead), new Map<string, number>()];
    for (const path of past.flat()) counts.set(path, (counts.get(path) ?? 0) + 1);
    for (const [path, shared] of counts) {
      // One commit without the file is assumed, so that three of three counts for less than nine of ten.
      const strength = shared / (past.length + 1);
      const isUsual = shared >= CO_CHANGE.leastShared && strength >= CO_CHANGE.leastShare;
      if (
        isUsual &&
        !changed.has(path) &&
        findPath(present, path) &&
        strength > (best.get(path)?.strength ?? 0)
      )
        best.set(path, {
          path,
          reason: `changed in ${shared} of the last ${past.length} commits to ${relativePath(corpus, source)}`,
          strength,
        });
    }
  }
  return [...best.values()]
    .sort((a, b) => b.strength - a.strength)
    .map(({ path, reason }) => ({ path, reason }));
}

/**
 * Finds unchanged documents that mention a changed name, and any unchanged file that mentions a removed name. The names
 * are qualified.
 */
export async function staleMentions(
  { corpus, run }: { corpus: Corpus; run: Run },
  names: { changed: readonly string[]; removed: readonly string[] },
  isChanged: (path: string) => boolean,
): Promise<Forgotten[]> {
  const found = new Map<string, { line: number; changed: string[]; removed: string[] }>();
  for (const kind of ["removed", "changed"] as const) {
    const searchable = [...new Set(names[kind])].filter((each) => /(^|\.)[\w$]{3,}$/.test(each));
    if (searchable.length > MAX_NAMES)
      run.warn(
        `Other files were searched for ${MAX_NAMES} of ${plural(searchable.length, `${kind} name`)} only.`,
      );
    for (const qualified of searchable.slice(0, MAX_NAMES)) {
      const name = lastName(qualified);
      // Any type can have a method such as `close`, so the file must mention the owner too.
      const owner = DISTINCTIVE.test(name) ? "" : lastName(outerName(qualified));
      const isWanted = (path: string): boolean =>
        !isChanged(path) &&
        !HISTORIES.test(baseName(path)) &&
        (roleOf(path) === "doc" ||
          (kind === "removed" && DISTINCTIVE.test(name) && !/vendored|data/.test(roleOf(path))));
      const word = name.replaceAll("$", "\\$");
      // A plain word counts only where it is written as code.
      const pattern = new RegExp(
        DISTINCTIVE.test(name)
          ? `(?<![\\w$])${word}(?![\\w$])`
          : `\`(\\w+\\.)?${word}[\`(]|(?<![\\w$.])${word}\\(`,
      );
      const hits: [path: string, line: number][] = [];
      for (const file of (await corpus.mayContain([name])).filter(({ path }) => isWanted(path))) {
        const text = await corpus.text(file);
        const at = text.includes(owner) ? text.search(pattern) : -1;
        if (at >= 0 && hits.push([file.path, new Lines(text).lineAt(at)]) > MAX_MENTIONING) break;
      }
      if (hits.length > MAX_MENTIONING && !DISTINCTIVE.test(name)) continue;
      if (hits.length > MAX_MENTIONING)
        run.warn({
          code: "too_many_matches",
          message: `More files than are listed may mention ${name}.`,
          remedy: byCommand("`repobrief grep` finds them all."),
        });
      for (const [path, line] of hits)
        getOrCreate(found, path, () => ({ line, changed: [], removed: [] }))[kind].push(name);
    }
  }
  return Array.from(found, ([path, { line, changed, removed }]) => ({
    path,
    line,
    reason: `mentions ${listSome([...removed.map((name) => `the removed ${name}`), ...changed], 5)}`,
  }));
}
