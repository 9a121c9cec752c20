import { maxOf } from "../core/collections.js";
import { measureCoChange } from "./history/co-change.js";
import { CommitIndex } from "./history/commit-index.js";
import { type Entry, logOf, voteOn } from "./history/log.js";
import { byNamedAuthor, citedIn } from "./history/mentions.js";
import type { Retriever, ScoredChange } from "./retriever.js";
import type { FileSignal } from "./signals.js";

const COMMITS_RETURNED = 5;
/** A commit that matches less than this, against the best, is not like the task. */
const LEAST_LIKENESS = 0.5;

/** Finds files through the commits that changed them: by message, by author, and by what changed with them. */
export const history: Retriever = async (search) => {
  const { corpus, findings, query } = search;
  const changes = (await corpus.history()).changes;
  const [index, log] = [CommitIndex.of(changes), logOf(changes, findings)];
  /** Where the best commit that is in the log has 1. */
  const likenessTo = (terms: ReadonlyMap<string, number>): ((entry: Entry) => number) => {
    const scores = index.scoreCommits(terms);
    const best = maxOf(log.map(({ age }) => scores[age] ?? 0)) || 1;
    return ({ age }) => (scores[age] ?? 0) / best;
  };
  const { terms } = query;
  const [all, title, prose] = [likenessTo(terms.all), likenessTo(terms.title), likenessTo(terms.prose)];
  const votes: [FileSignal, (entry: Entry) => number, (total: number) => number][] = [
    ["like-title", (entry) => title(entry) ** 4, Math.sqrt],
    ["like-closest", (entry) => prose(entry) ** 8, Math.sqrt],
    ["like-recent", (entry) => all(entry) ** 2 * fading(entry, 200), Math.sqrt],
    ["churn", (entry) => fading(entry, 1500), dampen],
    ["latest-churn", (entry) => fading(entry, 15), dampen],
    // A commit that changes a test changes behaviour, as a task does.
    ["tested-churn", (entry) => Number(entry.hasTest) * fading(entry, 700), dampen],
  ];
  for (const [signal, voteOf, shape] of votes) findings.measureAll(signal, voteOn(log, voteOf), shape);
  findings.measureAll("commit-words", index.scoreFiles(terms.title));

  const cited = citedIn(query.text, log);
  for (const { paths } of cited) {
    for (const path of paths) findings.find("cited", path, (paths.length * cited.length) ** -0.25);
    for (const path of query.isOneLine ? paths : []) findings.measure("cited-alone", path, 1 - query.length);
  }
  const { entries: authored, topic } = byNamedAuthor(query, log);
  // The newest first, unless the query also says what they are about.
  const scoreOf =
    authored.length > 0
      ? likenessTo(topic)
      : (entry: Entry): number => (cited.includes(entry) ? 1 : (all(entry) + title(entry)) / 2);
  for (const [rank, { paths }] of authored.toSorted((a, b) => scoreOf(b) - scoreOf(a)).entries())
    for (const path of paths) findings.find("author", path, 0.5 + 0.5 / (1 + rank / COMMITS_RETURNED));
  const commits = bestOf(
    authored.length > 0 ? authored : log.filter((entry) => scoreOf(entry) >= LEAST_LIKENESS),
    scoreOf,
  );
  for (const { paths } of commits) for (const path of paths) findings.nominate(path);
  return { commits, follow: async (leads) => measureCoChange(findings, log, leads) };
};

/** After `halfLife` newer commits, one counts half. */
function fading({ age }: Entry, halfLife: number): number {
  return 0.5 ** (age / halfLife);
}

function dampen(count: number): number {
  return Math.log1p(count) / 2;
}

/** A commit that was picked onto another branch says the same twice, so one for each subject. */
function bestOf(entries: readonly Entry[], scoreOf: (entry: Entry) => number): ScoredChange[] {
  const best = new Map<string, ScoredChange>();
  for (const entry of entries.toSorted((a, b) => scoreOf(b) - scoreOf(a))) {
    const { change, paths } = entry;
    if (best.size < COMMITS_RETURNED && !best.has(change.subject))
      best.set(change.subject, { ...change, paths, score: scoreOf(entry) });
  }
  return [...best.values()];
}
