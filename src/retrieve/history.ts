import { bestFirst, NumberList } from "../core/numbers.js";
import type { Findings } from "./findings.js";
import { findHistoryTies, measurePast } from "./history/change.js";
import { measureCoChange } from "./history/co-change.js";
import { byNamedAuthor, citedIn } from "./history/mentions.js";
import { type CommitScores, MessageSearch } from "./history/message-search.js";
import { ScopedLog } from "./history/scoped-log.js";
import type { Query } from "./query/query.js";
import type { Retriever, ScoredChange } from "./retriever.js";

const COMMITS_RETURNED = 5;
/** A commit is similar to the task if it has at least this share of the best commit's score. */
const MIN_SIMILARITY = 0.5;
/** After 200 newer commits, a commit counts half as recent. */
const RECENT_DECAY = Math.LN2 / 200;

/** A list of commits, and the scores that order them, indexed by commit. */
interface Candidates {
  commits: Int32Array;
  scores: Float64Array;
}

/** Finds files through the commits that changed them: by message, by author, and by what changed with them. */
export const history: Retriever = async ({ corpus, findings, query }) => {
  const log = ScopedLog.of(await corpus.history(), findings);
  if (log.fileIds.length === 0) return { commits: [] };
  const messages = new MessageSearch(log);
  const similar = voteByMessage(findings, log, messages, query);
  for (const [signal, column] of log.churn) findings.setColumn(signal, column, log.fileIds);
  findings.setColumn("commit-words", messages.scoreFiles(query.terms.title), log.fileIds);

  const cited = citedIn(query.text, log);
  for (const commit of cited) {
    const files = log.filesOf(commit);
    for (const file of files) {
      findings.findAt("cited", file, (files.length * cited.length) ** -0.25);
      if (query.isOneLine) findings.measureAt("cited-alone", file, 1 - query.length);
    }
    similar.scores[commit] = 1;
  }

  const authored = byNamedAuthor(query, log);
  const candidates = authored
    ? candidatesOf(authored.commits, messages.scoreCommits(authored.topic))
    : { commits: Int32Array.from(new Set([...similar.commits, ...cited])), scores: similar.scores };
  if (authored) findByAuthor(findings, log, candidates);
  const commits = nominateBest(findings, log, candidates);
  return {
    commits,
    follow: async (seeds) => measureCoChange(findings, log, seeds),
    findTies: (path, visit) => findHistoryTies(log, similar.scores, path, visit),
    measureForChange: (files, measures) => measurePast(log, files, measures),
  };
};

/** Lets each commit vote for its files, weighted by its similarity to the query. Returns the similar commits. */
function voteByMessage(
  findings: Findings,
  log: ScopedLog,
  messages: MessageSearch,
  { terms }: Query,
): Candidates {
  const all = messages.scoreCommits(terms.all);
  const title = messages.scoreCommits(terms.title);
  const prose = messages.scoreCommits(terms.prose);
  const { matched } = messages;
  const { shares, fileIds } = log;
  const { starts, values: rows } = log.rows;
  const byTitle = new Float64Array(fileIds.length);
  const byClosest = new Float64Array(fileIds.length);
  const byRecent = new Float64Array(fileIds.length);
  const [similar, scores] = [new NumberList(), new Float64Array(shares.length)];
  for (let place = 0; place < matched.length; place++) {
    const commit = matched[place] as number;
    const toAll = (all.scores[commit] as number) / all.best;
    const toTitle = (title.scores[commit] as number) / title.best;
    const toProse = (prose.scores[commit] as number) / prose.best;
    const share = shares[commit] as number;
    const titleVote = share * fourthPower(toTitle);
    const closestVote = share * fourthPower(toProse * toProse);
    const recentVote = share * toAll * toAll * Math.exp(-commit * RECENT_DECAY);
    for (let at = starts[commit] as number, end = starts[commit + 1] as number; at < end; at++) {
      const row = rows[at] as number;
      (byTitle[row] as number) += titleVote;
      (byClosest[row] as number) += closestVote;
      (byRecent[row] as number) += recentVote;
    }
    const score = (toAll + toTitle) / 2;
    scores[commit] = score;
    if (score >= MIN_SIMILARITY) similar.push(commit);
  }
  findings.setColumn("like-title", squareRoots(byTitle), fileIds);
  findings.setColumn("like-closest", squareRoots(byClosest), fileIds);
  findings.setColumn("like-recent", squareRoots(byRecent), fileIds);
  return { commits: similar.filled, scores };
}

function fourthPower(value: number): number {
  return value * value * (value * value);
}

function squareRoots(values: Float64Array): Float64Array {
  for (let at = 0; at < values.length; at++)
    if (values[at] !== 0) values[at] = Math.sqrt(values[at] as number);
  return values;
}

function candidatesOf(commits: readonly number[], { scores, best }: CommitScores): Candidates {
  return { commits: Int32Array.from(commits), scores: scores.map((score) => score / best) };
}

/** Nominates the files of an author's commits. Commits on the query's topic count most, and then the newest. */
function findByAuthor(findings: Findings, log: ScopedLog, { commits, scores }: Candidates): void {
  for (const [rank, commit] of [...bestFirst(commits.slice(), scores)].entries())
    for (const file of log.filesOf(commit))
      findings.findAt("author", file, 0.5 + 0.5 / (1 + rank / COMMITS_RETURNED));
}

/** Nominates the files of the best commits. A cherry-pick repeats its subject, so each subject counts once. */
function nominateBest(findings: Findings, log: ScopedLog, { commits, scores }: Candidates): ScoredChange[] {
  const best = new Map<string, ScoredChange>();
  for (const commit of bestFirst(commits, scores)) {
    const [change, files] = [log.history.at(commit), log.filesOf(commit)];
    if (best.has(change.subject)) continue;
    for (const file of files) findings.nominateAt(file);
    const paths = Array.from(files, (file) => findings.table.at(file).path);
    best.set(change.subject, { ...change, paths, score: scores[commit] as number });
    if (best.size === COMMITS_RETURNED) break;
  }
  return [...best.values()];
}
