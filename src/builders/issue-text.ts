import type { Issue, RelatedIssue } from "../core/issue.js";
import type { SecretGuard } from "../secrets/guard.js";

export function textOfIssue({ title, body, comments }: Issue): string {
  return [title, body, ...comments.map((comment) => comment.body)].join("\n\n");
}

export function guardIssue(issue: Issue, guard: SecretGuard): Issue {
  const pass = (text: string): string => guard.pass("(issue)", text);
  const comments = issue.comments.map((comment) => ({ ...comment, body: pass(comment.body) }));
  return { ...issue, title: pass(issue.title), body: pass(issue.body), comments };
}

export function guardRelated(issue: RelatedIssue, guard: SecretGuard): RelatedIssue {
  return { ...issue, title: guard.pass(`(issue ${issue.number})`, issue.title) };
}

export function issueLine({
  number,
  title,
  state,
  labels,
}: Pick<Issue, "number" | "title" | "state" | "labels">): string {
  const facts = [state, ...labels].filter(Boolean);
  return `${number > 0 ? `#${number} ` : ""}${title}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`;
}

export function describeIssue(issue: Issue): string {
  const comments = issue.comments.map(({ author = "Someone", body }) => `${author} wrote:\n${body.trim()}`);
  return [[issueLine(issue), issue.url].filter(Boolean).join("\n"), issue.body.trim(), ...comments]
    .filter(Boolean)
    .join("\n\n");
}
