import type { Notice, RemedyAction } from "../../src/core/notice.js";

/** The remedies whose advice is for the command line, in terms of the page's controls. */
const ADVICE: Partial<Record<RemedyAction, string>> = {
  name_files: "Set it to Full or Code map in the tree.",
  choose_change: "Name a base branch, a range A..B, or one commit.",
  choose_commit: "Name a commit that `git log --no-merges` shows.",
  choose_repository: "Give a task, or tick a repository.",
  hide_secrets: "Remove them, or leave those files out.",
};
const FIELD_LABELS = new Map(Object.entries({ maxTokens: "Budget", model: "Model", like: "Like" }));

export function inPageWords({ message, remedy }: Pick<Notice, "message" | "remedy">): string {
  const label = remedy?.action === "correct_field" && FIELD_LABELS.get(remedy.value ?? "");
  if (label) return message.replace(`${remedy.value}:`, `${label}:`);
  return [message, remedy && ADVICE[remedy.action]].filter(Boolean).join(" ");
}
