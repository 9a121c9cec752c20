import type { Change } from "../core/activity.js";
import { maxOf } from "../core/collections.js";
import { roleOf } from "../core/file-role.js";
import { termsOfText } from "../text/terms.js";
import { CommitIndex } from "./commit-index.js";
import { Tally } from "./findings.js";
import type { Leads, Retriever, ScoredChange, Search } from "./retriever.js";

const COMMITS_RETURNED = 5;
/** A commit that matches less than this, against the best, is not like the task. */
const LEAST_LIKENESS = 0.5;
/** After this many newer commits, one counts half. */
const HALF_LIVES = [
  ["churn", 1500],
  ["recent-churn", 150],
  ["latest-churn", 15],
] as const;

/** Finds files through the commits that changed them: by message, by author, and by what changed with them. */
export const history: Retriever = async (search) => {
  const { corpus, findings, query } = search;
  const all = await corpus.history();
  const index = CommitIndex.of(all);
  // A commit is seen only through the files in scope, so one that changed none of them is not seen at all.
  const changes = all.map((change) => ({
    ...change,
    paths: change.paths.filter((path) => findings.indexOf(path) !== undefined),
  }));
  const likeness = changes.map(() => 0);
  for (const reading of ["all", "title"] as const) {
    const terms = query.terms[reading];
    for (const [path, score] of index.scoreFiles(terms))
      findings.measure(`commit-words-${reading}`, path, score);
    const scores = index.scoreCommits(terms).map((score, at) => (changes[at]?.paths.length ? score : 0));
    const best = maxOf(scores) || 1;
    const votes = new Tally();
    for (const [at, { paths }] of changes.entries()) {
      const share = (scores[at] ?? 0) / best;
      (likeness[at] as number) += share / 2;
      for (const path of share > 0 ? paths : []) votes.add(path, share ** 4 / Math.sqrt(paths.length));
    }
    if (reading === "all") {
      const fresh = new Tally();
      for (const [at, { paths }] of changes.entries())
        for (const path of paths)
          fresh.add(path, (((scores[at] ?? 0) / best) ** 2 * 0.5 ** (at / 200)) / Math.sqrt(paths.length));
      for (const [path, vote] of fresh) findings.measure("like-recent", path, Math.sqrt(vote));
    }
    for (const [path, vote] of votes) findings.measure(`like-commits-${reading}`, path, Math.sqrt(vote));
  }
  for (const [signal, halfLife] of HALF_LIVES) {
    const churn = new Tally();
    for (const [at, { paths }] of changes.entries())
      for (const path of paths) churn.add(path, 0.5 ** (at / halfLife) / Math.sqrt(paths.length));
    for (const [path, count] of churn) findings.measure(signal, path, Math.log1p(count) / 2);
  }

  const cited = citedIn(query.text, changes);
  for (const at of cited) {
    likeness[at] = 1;
    const { paths = [] } = changes[at] ?? {};
    for (const path of paths) findings.find("cited", path, (paths.length * cited.length) ** -0.25);
  }
  for (const { paths } of changes) for (const path of paths) findings.measure("ever-changed", path, 1);

  const scored = changes.map((change, at): ScoredChange => ({ ...change, score: likeness[at] ?? 0 }));
  const authored = byNamedAuthor(search, scored);
  const alike = authored.length > 0 ? authored : scored.filter(({ score }) => score >= LEAST_LIKENESS);
  const commits = alike.sort((a, b) => b.score - a.score).slice(0, COMMITS_RETURNED);
  for (const { paths } of commits) for (const path of paths) findings.nominate(path);
  return { commits, follow: async (leads) => measureCoChange(search, changes, leads) };
};

/** The positions of the commits that a text cites: by a hash, or by the number of an issue that they cite too. */
function citedIn(text: string, changes: readonly Change[]): number[] {
  const hashes = new Set(
    Array.from(text.matchAll(/(?<!blob\/|tree\/)\b([\da-f]{7})[\da-f]{0,57}\b/g), ([, start]) => start),
  );
  const numbersIn = (words: string): string[] =>
    Array.from(
      words.matchAll(/(?:#|\/(?:issues|pull|ticket)\/|\bgh-)(\d{2,7})\b/g),
      ([, number = ""]) => number,
    );
  const numbers = new Set(numbersIn(text));
  return changes.flatMap(({ id, subject, body, paths }, at) =>
    paths.length > 0 &&
    (hashes.has(id.slice(0, 7)) ||
      (numbers.size > 0 && numbersIn(`${subject} ${body}`).some((each) => numbers.has(each))))
      ? at
      : [],
  );
}

/** The commits of whoever the title names, as in "what did Ada change", or by a full name anywhere in it. */
function byNamedAuthor({ findings, query }: Search, changes: readonly ScoredChange[]): ScoredChange[] {
  const title = query.title.toLowerCase();
  const asked =
    /\b(?:by|did|has|author:?) @?(\p{L}{2,})|(\p{L}{2,})['’]s (?:\w+ )?(?:commit|change|work)/u.exec(title);
  const isAboutWork = /\b(chang|commit|touch|author|wr[io]t|work|edit|modif)/.test(title);
  const [term] = isAboutWork ? termsOfText(asked?.[1] ?? asked?.[2] ?? "") : [];
  const isNamed = (author: string): boolean =>
    (author.includes(" ") && title.includes(author.toLowerCase())) ||
    (term !== undefined && termsOfText(author).includes(term));
  const authors = new Set([...new Set(changes.map(({ author }) => author))].filter(isNamed));
  const authored = changes.filter(({ author, paths }) => authors.has(author) && paths.length > 0);
  for (const [at, { paths }] of authored.entries())
    for (const path of paths) findings.find("author", path, 0.5 + 0.5 / (1 + at));
  return authored;
}

/** For each file, how likely a commit that changes one of the best files is to change it too. */
function measureCoChange({ findings }: Search, changes: readonly Change[], leads: Leads): undefined {
  const counts = new Tally();
  for (const { paths } of changes) for (const path of paths) counts.add(path, 1);
  const [lift, top] = [new Tally(), new Tally()];
  for (const { file, chance } of leads.files) {
    const together = new Tally();
    for (const [at, { paths }] of changes.entries())
      if (paths.includes(file.path))
        for (const path of paths)
          if (path !== file.path) together.add(path, (0.3 + 0.5 ** (at / 500)) / Math.sqrt(paths.length));
    const most = maxOf([...together].filter(([path]) => roleOf(path) === "source").map(([, n]) => n)) + 0.5;
    for (const [path, n] of together) {
      lift.add(
        path,
        (chance * n) / Math.sqrt((2 + (counts.get(path) ?? 0)) * (2 + (counts.get(file.path) ?? 0))),
      );
      top.add(path, chance * Math.min(1, n / most));
    }
  }
  for (const [path, v] of lift) findings.measure("co-change-lift", path, Math.sqrt(v));
  for (const [path, v] of top) findings.measure("co-change-top", path, v);
  const total = new Tally();
  for (const { file, chance } of leads.files) {
    const own = changes.filter(({ paths }) => paths.includes(file.path));
    for (const { paths } of own)
      for (const path of paths)
        if (path !== file.path)
          total.add(path, chance / (own.length + 2) / Math.sqrt(Math.max(1, paths.length / 5)));
  }
  for (const [path, share] of total) {
    findings.measure("co-change", path, Math.sqrt(share));
    if (share > 0.2) findings.nominate(path);
  }
}
