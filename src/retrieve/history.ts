import { maxOf } from "../core/collections.js";
import { measureCoChange } from "./history/co-change.js";
import { CommitIndex } from "./history/commit-index.js";
import { type Entry, logOf, voteOn } from "./history/log.js";
import { byNamedAuthor, citedIn } from "./history/mentions.js";
import type { Retriever, ScoredChange, Search } from "./retriever.js";

const COMMITS_RETURNED = 5;
/** A commit that matches less than this, against the best, is not like the task. */
const LEAST_LIKENESS = 0.5;

/** Finds files through the commits that changed them: by message, by author, and by what changed with them. */
export const history: Retriever = async (search) => {
  const { corpus, findings, query } = search;
  const changes = await corpus.history();
  const [index, log] = [CommitIndex.of(changes), logOf(changes, findings)];
  /** Where the best commit that is in the log has 1. */
  const likenessTo = (terms: ReadonlyMap<string, number>): ((entry: Entry) => number) => {
    const scores = index.scoreCommits(terms);
    const best = maxOf(log.map(({ age }) => scores[age] ?? 0)) || 1;
    return ({ age }) => (scores[age] ?? 0) / best;
  };
  const [all, title, prose] = [
    likenessTo(query.terms.all),
    likenessTo(query.terms.title),
    likenessTo(query.terms.prose),
  ];
  findings.measureAll("commit-words", index.scoreFiles(query.terms.title));
  findings.measureAll(
    "like-title",
    voteOn(log, (entry) => title(entry) ** 4),
    Math.sqrt,
  );
  findings.measureAll(
    "like-closest",
    voteOn(log, (entry) => prose(entry) ** 8),
    Math.sqrt,
  );
  findings.measureAll(
    "like-recent",
    voteOn(log, (entry) => all(entry) ** 2 * fading(entry, 200)),
    Math.sqrt,
  );
  measureChurn(search, log);

  const cited = citedIn(query.text, log);
  for (const { paths } of cited)
    for (const path of paths) findings.find("cited", path, (paths.length * cited.length) ** -0.25);
  const authored = byNamedAuthor(query.title, log);
  for (const [rank, { paths }] of authored.entries())
    for (const path of paths) findings.find("author", path, 0.5 + 0.5 / (1 + rank));

  const scoreOf = (entry: Entry): number => (cited.includes(entry) ? 1 : (all(entry) + title(entry)) / 2);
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

function measureChurn({ findings }: Search, log: readonly Entry[]): void {
  const shape = (count: number): number => Math.log1p(count) / 2;
  findings.measureAll(
    "churn",
    voteOn(log, (entry) => fading(entry, 1500)),
    shape,
  );
  findings.measureAll(
    "latest-churn",
    voteOn(log, (entry) => fading(entry, 15)),
    shape,
  );
  // A commit that changes a test changes behaviour, as a task does.
  findings.measureAll(
    "tested-churn",
    voteOn(log, (entry) => Number(entry.hasTest) * fading(entry, 700)),
    shape,
  );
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
