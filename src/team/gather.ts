import { inBatches } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { findPath } from "../core/lists.js";
import { byPath } from "../core/paths.js";
import { termsOfText } from "../text/terms.js";
import { plural } from "../text/wording.js";
import { interleave } from "./choose-repos.js";
import type { Layout } from "./layout.js";
import {
  anyOf,
  byDefinitions,
  byMeaning,
  byPathWords,
  byQuote,
  byWords,
  filtersOf,
  hasTerm,
  IS_SOURCE,
  meaningForKnn,
  type Question,
} from "./question.js";
import type { TeamFile, TeamSnapshot } from "./snapshot.js";
import type { TeamDocuments } from "./team-documents.js";

export interface GatherContext {
  snapshot: TeamSnapshot;
  contents: TeamDocuments;
  layout: Layout;
  question: Question;
}

/** The cluster's candidates for a question. */
export interface Candidates {
  /** Sorted by path. */
  files: TeamFile[];
  /** The document frequency of each query term in the repositories. */
  frequencies: Map<string, number>;
  /** For each quotation, the files that most likely contain it. */
  quotedFiles: Map<string, TeamFile[]>;
}

/** How many files each kind of search returns when the breadth is 1. */
const SIZES = {
  source: 70,
  other: 25,
  definers: 25,
  paths: 15,
  nearest: 30,
  quoted: 10,
  changed: 60,
  users: 200,
};
/** How many files are read for a text that a one-line query puts in quotation marks. */
const EXPLICIT_QUOTE_FILES = 60;
/** Other files fill the candidates up to this number, so that a small repository still fills the ranker's shortlist. */
const MIN_FILES = 60;
const MAX_BYTES = 8 * 1024 * 1024;
/** OpenSearch allows 65,536 values in one clause. */
const IDS_PER_CLAUSE = 50_000;

/**
 * Runs all of a question's searches in one call, and merges their hits into the candidates that the ranker will score.
 */
export async function gather(context: GatherContext, scope: readonly CorpusFile[]): Promise<Candidates> {
  const { snapshot, layout, question } = context;
  const { query, breadth, targets } = question;
  const inRepos = { terms: { repo: snapshot.repos } };
  const filter = [
    inRepos,
    ...filtersOf({ ...question, fileTypes: [], directories: [] }),
    ...scopeFilter(snapshot.files, scope),
  ];
  const embedders = snapshot.heads.map(({ embedder }) => embedder);
  const meaning = embedders.some(Boolean) ? await meaningForKnn(layout, question, embedders) : undefined;
  const sizeOf = (kind: keyof typeof SIZES): number => Math.round(SIZES[kind] * breadth);
  const terms = [...new Set(Object.values(query.terms).flatMap((variant) => [...variant.keys()]))];
  const counts = {
    filters: { filters: Object.fromEntries(terms.map((term, at) => [at, hasTerm("text", term)])) },
  };
  const isExplicit = (quote: string): boolean => query.isOneLine && query.title.includes(`"${quote}"`);

  const found = await snapshot.search([
    { query: inRepos, size: 0, ...(terms.length > 0 && { aggs: { counts } }) },
    ...query.quotes.map((quote) => ({
      query: byQuote(quote, filter),
      size: isExplicit(quote) ? EXPLICIT_QUOTE_FILES : SIZES.quoted,
      track_total_hits: isExplicit(quote),
    })),
    {
      query: byWords(query, [...filter, { bool: { must_not: IS_SOURCE } }]),
      size: MIN_FILES * Math.ceil(breadth),
    },
    { query: byWords(query, [...filter, IS_SOURCE]), size: sizeOf("source") },
    { query: byDefinitions(query, filter), size: sizeOf("definers") },
    { query: byPathWords(query, filter), size: sizeOf("paths") },
    ...(meaning ? [{ query: byMeaning(meaning, sizeOf("nearest"), filter), size: sizeOf("nearest") }] : []),
  ]);
  const [, ...lists] = found.map(({ hits }) => snapshot.filesOf(hits));
  const quoted = lists.splice(0, query.quotes.length);
  for (const [at, quote] of query.quotes.entries()) {
    const total = found[at + 1]?.total ?? 0;
    if (total > EXPLICIT_QUOTE_FILES)
      snapshot.cluster.run.warn(
        `${plural(total, "file")} may hold ${JSON.stringify(quote)}, and only the likeliest ${EXPLICIT_QUOTE_FILES} were read.`,
      );
  }
  const [others = [], sources = [], ...more] = lists;
  const otherCount =
    query.wantsDocs || query.wantsTests || query.asksFor
      ? others.length
      : Math.max(sizeOf("other"), MIN_FILES - sources.length);
  const ranked = interleave([
    sources,
    others.slice(0, otherCount),
    ...more,
    ...quoted.map((files) => files.slice(0, SIZES.quoted)),
  ]);
  const own = [
    ...targets.flatMap((path) => findPath(snapshot.files, path) ?? []),
    ...(await changedAmong(context, scope)),
  ];
  const files = new Set<TeamFile>([
    ...own,
    ...withinBytes(ranked, MAX_BYTES * breadth),
    ...(await usersOf(context, filter)),
  ]);
  return {
    files: [...files].sort(byPath),
    frequencies: new Map(terms.map((term, at) => [term, found[0]?.counts[at]?.doc_count ?? 0])),
    quotedFiles: new Map(query.quotes.map((quote, at) => [quote, quoted[at] ?? []])),
  };
}

/**
 * Returns a filter that limits a search to the scope. It lists the ids inside or outside the scope, whichever are
 * fewer.
 */
function scopeFilter(all: readonly TeamFile[], scope: readonly TeamFile[]): object[] {
  if (scope.length === all.length) return [];
  const isSmall = scope.length * 2 <= all.length;
  const ids = (isSmall ? scope : all.filter(({ path }) => !findPath(scope, path))).flatMap(
    ({ id }) => id ?? [],
  );
  const clauses = Array.from(
    inBatches(ids, IDS_PER_CLAUSE, () => 1),
    (id) => ({ terms: { id } }),
  );
  return [isSmall ? anyOf(clauses, []) : { bool: { must_not: clauses } }];
}

/**
 * Keeps the fetched bytes under a limit. A huge file matches most words, so it is not worth fetching unless it ranks
 * high.
 */
function withinBytes(ranked: readonly TeamFile[], maxBytes: number): TeamFile[] {
  let bytes = 0;
  return [...new Set(ranked)].filter(({ size }, rank) => {
    if (rank >= SIZES.quoted && bytes + size > maxBytes) return false;
    bytes += size;
    return true;
  });
}

/**
 * Returns the workspace's changed files, which the cluster cannot find. If there are many, the workspace's own index
 * picks the best.
 */
async function changedAmong(
  { snapshot, question }: GatherContext,
  scope: readonly TeamFile[],
): Promise<TeamFile[]> {
  const changed = scope.filter(({ id }) => !id);
  if (changed.length <= SIZES.changed) return changed;
  const best: TeamFile[] = [];
  for (const { head, corpus } of snapshot.mounts) {
    const own = new Map(
      changed.filter(({ repo }) => repo === head.name).map((file) => [file.localPath, file]),
    );
    const among = { files: (await corpus.files()).filter(({ path }) => own.has(path)), targets: [] };
    const matches = await corpus.candidates({
      variants: [question.query.terms.all],
      names: [],
      isTextOnly: true,
      among,
    });
    const scores = matches.scores(0, "bestChunk");
    const scored = Array.from(matches.matched).flatMap((index, at) => {
      const file = own.get(matches.files[index]?.path);
      return file ? { file, score: scores[at] ?? 0 } : [];
    });
    for (const { file } of scored
      .sort((a, b) => b.score - a.score)
      .slice(0, SIZES.changed * question.breadth))
      best.push(file);
  }
  return best;
}

/**
 * For a query such as "what calls X", finds the files that contain X, and those that contain an alias under which X is
 * exported.
 */
async function usersOf(
  { snapshot, contents, question }: GatherContext,
  filter: readonly object[],
): Promise<TeamFile[]> {
  const { relation, length } = question.query;
  if (relation?.direction !== "users" || length >= 1) return [];
  const filesNaming = async (names: readonly string[]): Promise<TeamFile[]> => {
    const clauses = names.flatMap((name) => termsOfText(name).slice(-1)).map((term) => hasTerm("text", term));
    const [found] = await snapshot.search([
      { query: anyOf(clauses, filter), size: SIZES.users, track_total_hits: true },
    ]);
    if (found && found.total > SIZES.users)
      snapshot.cluster.run.warn(
        `${plural(found.total, "file")} have the name ${names.join(" or ")}, and only the likeliest ${SIZES.users} were linked.`,
      );
    return snapshot.filesOf(found?.hits ?? []);
  };
  const parts = relation.subject.split(/[./#]|::/);
  const isFile = snapshot.files.some(({ path }) => path.endsWith(`/${relation.subject}`));
  const name = parts.at(isFile && parts.length > 1 ? -2 : -1) ?? "";
  const users = await filesNaming([name]);
  await contents.load(users, ["outline"]);
  const aliases = users.flatMap((file) =>
    contents.get(file, "outline").exports.filter((each) => each.local === name && each.name !== "default"),
  );
  return aliases.length === 0
    ? users
    : [...users, ...(await filesNaming([...new Set(aliases.map((each) => each.name))]))];
}
