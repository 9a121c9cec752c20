import type { Issue, IssueSource } from "../core/issue.js";
import { termsOfText } from "../text/terms.js";
import { parseStored } from "./row-checks.js";
import type { Connection } from "./sqlite.js";

export interface IssueRow {
  workspace: string;
  number: number;
  seen_at: number;
  issue: string;
}

export interface IssueChange {
  issues: readonly Issue[];
  seenAt: number;
  source?: IssueSource;
  /** True if the sync saw every issue, so that issues last seen before `seenAt` can be deleted. */
  isComplete?: boolean;
}

/** Only this many characters are indexed, since the rest of a long issue is mostly pasted logs. */
const MAX_INDEXED = 10_000;
const MATCHING =
  "FROM issue_terms CROSS JOIN issues ON id = issue_terms.rowid WHERE issue_terms MATCH ? AND workspace = ?";

export function saveIssues(
  user: Connection,
  workspace: string,
  { issues, seenAt, source, isComplete }: IssueChange,
): void {
  for (const issue of issues)
    putIssue(user, { workspace, number: issue.number, seen_at: seenAt, issue: JSON.stringify(issue) }, issue);
  if (isComplete) user.run("DELETE FROM issues WHERE workspace = ? AND seen_at < ?", workspace, seenAt);
  if (source) user.run("REPLACE INTO issue_sources VALUES (?, ?)", workspace, JSON.stringify(source));
}

/** Copies a row from another database, unless this database has a copy that is at least as recent. */
export function mergeIssue(user: Connection, row: IssueRow): void {
  const sql = "SELECT 1 FROM issues WHERE workspace = ? AND number = ? AND seen_at >= ?";
  if (!user.get(sql, row.workspace, row.number, row.seen_at)) putIssue(user, row, parseIssue(row.issue));
}

/** `issue` is the parsed row, or undefined if the row is damaged. A damaged row is kept but not indexed. */
function putIssue(user: Connection, row: IssueRow, issue: Issue | undefined): void {
  const { workspace, number } = row;
  user.run("DELETE FROM issues WHERE workspace = ? AND number = ?", workspace, number);
  const id = user.run(
    "INSERT INTO issues VALUES (NULL, ?, ?, ?, ?)",
    workspace,
    number,
    row.seen_at,
    row.issue,
  );
  if (!issue) return;
  const { title, labels, body, comments } = issue;
  const texts = [
    title,
    [...labels, body, ...comments.map((comment) => comment.body)].join("\n").slice(0, MAX_INDEXED),
  ];
  user.run(
    "INSERT INTO issue_terms (rowid, title, body) VALUES (?, ?, ?)",
    id,
    ...texts.map((text) => termsOfText(text).join(" ")),
  );
}

function parseIssue(text: string): Issue | undefined {
  return parseStored<Issue>(
    text,
    ({ title, body, labels, comments }) =>
      typeof title === "string" &&
      typeof body === "string" &&
      Array.isArray(labels) &&
      Array.isArray(comments),
  );
}

export function eraseIssues(user: Connection, workspace: string): void {
  user.exec("PRAGMA secure_delete = ON");
  for (const table of ["issues", "issue_sources"])
    user.run(`DELETE FROM ${table} WHERE workspace = ?`, workspace);
}

/** One workspace's synced or imported issues. */
export class IssueReader {
  constructor(
    private readonly user: Connection,
    private readonly workspace: string,
    private readonly warn: (message: string) => void,
  ) {}

  source(): IssueSource | undefined {
    const row = this.user.get<{ source: string }>(
      "SELECT source FROM issue_sources WHERE workspace = ?",
      this.workspace,
    );
    const source =
      row && parseStored<IssueSource>(row.source, ({ repository, api }) => !!repository && !!api);
    if (row && !source)
      this.warn("The record of where the issues come from is damaged. Run `repobrief issues sync` again.");
    return source;
  }

  count(): number {
    return (
      this.user.get<{ total: number }>(
        "SELECT count(*) AS total FROM issues WHERE workspace = ?",
        this.workspace,
      )?.total ?? 0
    );
  }

  get(number: number): Issue | undefined {
    const row = this.user.get<{ issue: string }>(
      "SELECT issue FROM issues WHERE workspace = ? AND number = ?",
      this.workspace,
      number,
    );
    const issue = row && parseIssue(row.issue);
    if (row && !issue)
      this.warn(
        `The stored issue ${number} is damaged, and was left out. Import it again, or run \`repobrief issues sync --full\`.`,
      );
    return issue;
  }

  /** Returns the start time of the last sync or import that included the issue. */
  seenAt(number: number): number | undefined {
    const sql = "SELECT seen_at AS time FROM issues WHERE workspace = ? AND number = ?";
    return this.user.get<{ time: number }>(sql, this.workspace, number)?.time;
  }

  /**
   * Returns the numbers of the issues that contain a term. The term is quoted so that
   * it is not read as FTS5 syntax.
   */
  withTerm(term: string, isInTitle: boolean): number[] {
    const query = `${isInTitle ? "title : " : ""}"${term.replaceAll('"', '""')}"`;
    return this.user
      .all<{ number: number }>(`SELECT number ${MATCHING}`, query, this.workspace)
      .map(({ number }) => number);
  }
}
