// A warning or an error says what would help as data, so that each front end can word it for its own controls.

export type RemedyAction =
  | "raise_budget"
  | "build_index"
  | "give_task"
  | "narrow_search"
  | "search_literally"
  | "clear_filters"
  /** `value` is what was probably meant. */
  | "use_folder"
  | "use_type"
  | "use_path"
  /** `value` is the request's field. */
  | "correct_field"
  | "choose_change"
  | "choose_commit"
  | "choose_repository"
  | "choose_workspace"
  | "name_files"
  | "use_team"
  | "hide_secrets"
  /** A command or a flag that other front ends need not have. */
  | "use_command";

export interface Remedy {
  action: RemedyAction;
  value?: string;
  /** The remedy in the words of the command line. It ends the warning's text or the error's hint. */
  advice?: string;
}

export type NoticeCode =
  | "over_budget"
  | "too_many_matches"
  | "no_match"
  | "empty_filter"
  | "ambiguous_target"
  | "unknown_target"
  | "doubtful_choice"
  | "index_incomplete"
  | "vectors_missing"
  | "partly_searched"
  | "no_task"
  | "no_changes"
  | "no_files"
  | "package_not_shown"
  | "secret_redacted"
  | "secret_exposed"
  | "more_secrets"
  | "other";

/** A warning that a program can act on. */
export interface Notice {
  code: NoticeCode;
  /** What happened, with any advice that holds in every front end. */
  message: string;
  remedy?: Remedy;
}

export type Warning = string | Notice;

/** How a reply gives its warnings. */
export interface Warned {
  warnings: string[];
  /** Those of the warnings that have a code, if there are any. */
  notices?: Notice[];
}

export function overBudget(message: string, advice?: string): Notice {
  return { code: "over_budget", message, remedy: { action: "raise_budget", ...(advice && { advice }) } };
}

export function unindexed(code: "index_incomplete" | "vectors_missing", message: string): Notice {
  return { code, message, remedy: { action: "build_index" } };
}

export const CHOOSE_WORKSPACE: Remedy = {
  action: "choose_workspace",
  advice: "Choose a workspace that holds it, with -C DIR.",
};

export function byCommand(advice: string): Remedy {
  return { action: "use_command", advice };
}

export function withAdvice(text: string, advice: string | undefined): string {
  return [text, advice].filter(Boolean).join(" ");
}

export function warningText(warning: Warning): string {
  return typeof warning === "string" ? warning : withAdvice(warning.message, warning.remedy?.advice);
}

/** All of a reply's warnings in their order, with the code `other` for those that have none. */
export function noticesOf(reply: Warned | undefined): Notice[] {
  const { warnings = [], notices = [] } = reply ?? {};
  const coded = new Map(notices.map((notice) => [warningText(notice), notice]));
  return warnings.map((message) => coded.get(message) ?? { code: "other", message });
}
