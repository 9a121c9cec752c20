import type { Issue, IssueSource } from "../core/issue.js";
import { termsOfText } from "../text/terms.js";
import type { Connection } from "./sqlite.js";

export interface IssueChange {
  issues: readonly Issue[];
  seenAt: number;
  source?: IssueSource;
  /** Whether those that were not seen at `seenAt` are gone. */
  isComplete?: boolean;
}

/** What follows is mostly pasted logs. */
const MAX_INDEXED = 10_000;
const MATCHING =
  "FROM issue_terms CROSS JOIN issues ON id = issue_terms.rowid WHERE issue_terms MATCH ? AND workspace = ?";

export function saveIssues(
  user: Connection,
  workspace: string,
  { issues, seenAt, source, isComplete }: IssueChange,
): void {
  for (const issue of issues) {
    const { number, title, labels, body, comments } = issue;
    user.run("DELETE FROM issues WHERE workspace = ? AND number = ?", workspace, number);
    const id = user.run(
      "INSERT INTO issues VALUES (NULL, ?, ?, ?, ?)",
      workspace,
      number,
      seenAt,
      JSON.stringify(issue),
    );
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
  if (isComplete) user.run("DELETE FROM issues WHERE workspace = ? AND seen_at < ?", workspace, seenAt);
  if (source) user.run("REPLACE INTO issue_sources VALUES (?, ?)", workspace, JSON.stringify(source));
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
  ) {}

  source(): IssueSource | undefined {
    const row = this.user.get<{ source: string }>(
      "SELECT source FROM issue_sources WHERE workspace = ?",
      this.workspace,
    );
    return row && JSON.parse(row.source);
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
    return row && JSON.parse(row.issue);
  }

  /** The numbers of those that have a search term. It is quoted, so no text is read as FTS5 syntax. */
  holding(term: string, isInTitle: boolean): number[] {
    const query = `${isInTitle ? "title : " : ""}"${term.replaceAll('"', '""')}"`;
    return this.user
      .all<{ number: number }>(`SELECT number ${MATCHING}`, query, this.workspace)
      .map(({ number }) => number);
  }
}
