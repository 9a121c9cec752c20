import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import type { Graph } from "../../graph/graph.js";
import { KeyWords } from "../../retrieve/query/key-words.js";
import { parseQuery } from "../../retrieve/query/query.js";
import type { History } from "../../snapshot/history.js";
import type { PackContext } from "../pack-context.js";
import { type Member, ownMember, sharedMember } from "./members.js";
import { firstCommitOf, type Origin, pathsOfCommit } from "./origin.js";

export interface Feature {
  label: string;
  /** The feature's files, best first. */
  members: Member[];
}

/** These bound the files that are read. */
const [MAX_OWN, MAX_SHARED, MAX_BYTES] = [120, 200, 400_000];
/** A larger commit is a move or an import, and says nothing about one feature. */
const MAX_COMMIT_PATHS = 40;
const LOCALE = /(^|\/)(lang|locales?|i18n|intl|translations?)\//;
const ENGLISH = /(^|[/._])en([-_]US)?[/.]/;

/** Finds a feature's files by their names, by the graph, and by the commits that added them. */
export async function findFeature(origin: Origin, context: PackContext & { task: string }): Promise<Feature> {
  const { corpus, selection, collapser, loader } = context;
  const { name, given, commit } = origin;
  const [graph, history] = [await corpus.graph(), await corpus.history()];
  const usable = (files: readonly CorpusFile[], most: number): Promise<CorpusFile[]> =>
    collapser.inspect(
      collapser
        .keep([...new Set(files)])
        .filter((file) => !selection.fixed.has(file) && (given.includes(file) || mayBelong(file)))
        .slice(0, most),
    );
  const inScope = (paths: Iterable<string>): CorpusFile[] =>
    [...paths].flatMap((path) => findPath(selection.scope, path) ?? []);

  const byName = commit ? [] : selection.scope.filter(({ path }) => name?.isIn(path));
  const named = await usable([...given, ...byName], MAX_OWN);
  if (named.length === MAX_OWN)
    context.run.warn(
      `The model to follow has many files, so only ${MAX_OWN} were read. Name a narrower one.`,
    );
  const addedTogether = commit
    ? new Set(commit.edited.map(({ path }) => path))
    : pathsAddedTogether(named, history);
  const helpers = commit ? [] : inScope(privateHelpers(named, addedTogether, graph));
  const own = await usable([...named, ...helpers], MAX_OWN);
  const ownPaths = new Set(own.map(({ path }) => path));
  const users = new Set(own.flatMap(({ path }) => resolved(graph.dependentsOf(path))));
  const withName = name && !commit ? (await corpus.mayContain([name.literal])).map(({ path }) => path) : [];
  const shared = await usable(
    inScope([...addedTogether, ...(commit ? [] : users), ...withName]).filter(
      ({ path }) => !ownPaths.has(path),
    ),
    MAX_SHARED,
  );

  const words = KeyWords.of(parseQuery(context.task || origin.label));
  const distinct = own.filter((file) => own.find(({ hash }) => hash === file.hash) === file);
  const members = (await loader.withText(distinct)).flatMap(
    (packFile) => ownMember(packFile, origin, words) ?? [],
  );
  for (const file of shared) {
    await context.run.pause();
    const [isAddedTogether, isUser] = [addedTogether.has(file.path), users.has(file.path)];
    if (!commit && !isUser && !name?.isIn(await corpus.text(file))) continue;
    const mentions = isUser ? await graph.resolvedIn(file.path) : [];
    const linked = mentions.flatMap(({ line, target }) => (ownPaths.has(target.path) ? line : []));
    const member = sharedMember(await loader.open(file), origin, {
      isAddedTogether,
      isUser,
      hasOwn: own.length > 0,
      linked,
    });
    if (member) members.push(member);
  }
  return { label: origin.label, members: members.sort((a, b) => b.score - a.score) };
}

/** Accepts code, tests and the English translations. */
function mayBelong({ path, size }: CorpusFile): boolean {
  if (size > MAX_BYTES) return false;
  if (LOCALE.test(path)) return ENGLISH.test(path);
  return (roleOf(path) === "source" || roleOf(path) === "test") && !/(^|\/)\.|[.-]lock\b/.test(path);
}

function resolved(links: ReturnType<Graph["dependentsOf"]>): string[] {
  return links.flatMap(({ path, confidence }) => (confidence === "resolved" ? path : []));
}

/** Returns all paths that were changed by the commits that added these files. */
function pathsAddedTogether(files: readonly CorpusFile[], history: History): Set<string> {
  const commits = new Set(files.flatMap(({ path }) => firstCommitOf(path, history) ?? []));
  const changed = Array.from(commits, (commit) => pathsOfCommit(commit, history));
  return new Set(changed.filter((paths) => paths.length <= MAX_COMMIT_PATHS).flat());
}

/** Finds the files that only the feature uses, and that were added with it or are its templates. */
function privateHelpers(
  named: readonly CorpusFile[],
  addedTogether: ReadonlySet<string>,
  graph: Graph,
): string[] {
  const paths = new Set(named.map(({ path }) => path));
  return [...paths]
    .flatMap((path) => graph.dependenciesOf(path))
    .filter(({ path, kinds }) => !paths.has(path) && (addedTogether.has(path) || kinds.includes("template")))
    .map(({ path }) => path)
    .filter((path) => graph.dependentsOf(path).every((user) => paths.has(user.path)));
}
