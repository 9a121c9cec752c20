// The service's advice names commands and flags. For an agent, it is reworded in terms of tools and arguments.
import { type ErrorCode, messageOf, RepobriefError } from "../core/errors.js";
import { type Notice, type Remedy, type RemedyAction, withAdvice } from "../core/notice.js";

const ADVICE: Partial<Record<RemedyAction, string>> = {
  narrow_search: "Raise `limit` or `budget`, or narrow with `include`.",
  search_literally: "Correct it (the syntax is ripgrep's), or leave out `regex`.",
  choose_change: "Give a branch or a range A..B as `base`, or one `commit`.",
  choose_commit: "Name a commit that `git log --no-merges` shows, or give its branch as `ref`.",
  choose_repository: "Name files as REPO:/PATH, or give a task.",
  name_files: "Name its files in `paths`.",
  use_team: "For a file of the team index, set `team`.",
};

const NEXT_STEPS: Partial<Record<ErrorCode, string>> = {
  path_not_found: "Call search with words from its name to find the path.",
  symbol_not_found: "Call search with the name, or show with its file.",
  path_excluded: "The user's ignore rules keep it out. Go on without it, or ask the user.",
  path_outside_workspace: "Give a path inside it, or name the folder that holds it as `workspace`.",
  workspace_not_found: "Leave out `workspace`, or name a folder that exists.",
  workspace_too_large: "Call again with a project's folder as `workspace`.",
  secrets_found: "The user's settings refuse to send it. Ask for other code, or tell the user.",
};

export function describeWarning({ message, remedy }: Notice): string {
  return `warning: ${withAdvice(message, adviceFor(remedy))}`;
}

export function describeFailure(error: unknown): string {
  if (!(error instanceof RepobriefError))
    return `error: ${messageOf(error)}\nhint: This is a bug in repobrief. Go on with your other tools.`;
  const { code, message, generalHint, remedy } = error;
  const hint = [generalHint, adviceFor(remedy), NEXT_STEPS[code]].filter(Boolean).join(" ");
  // The request's `files` is the tool's `paths`.
  const isOfPaths = remedy?.action === "correct_field" && remedy.value === "files";
  return `error: ${isOfPaths ? message.replace("files", "paths") : message}\nhint: ${hint || "Call again with other arguments."}`;
}

function adviceFor(remedy: Remedy | undefined): string | undefined {
  return remedy && ADVICE[remedy.action];
}
