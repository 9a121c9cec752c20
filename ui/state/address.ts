import { type Choice, formatChoice, parseChoice } from "../../src/core/choices.js";

export const VIEWS = ["compose", "search", "status", "review"] as const;
export type View = (typeof VIEWS)[number];

/** The fields that say where the user is. Back and Forward change these. */
const PLACE_FIELDS = [
  ...["workspace", "q", "type", "dir", "kind", "retrievers"],
  ...["file", "lines", "at", "symbol", "panel", "to", "changes", "revision"],
] as const;
/** The fields of the prompt that the user is composing. Back and Forward leave these alone. */
const DRAFT_FIELDS = [
  ...["task", "phase", "like", "comments", "budget", "format", "model"],
  ...["overview", "selection", "team", "repos"],
] as const;
const FIELDS = [...PLACE_FIELDS, ...DRAFT_FIELDS] as const;

export type Draft = Record<(typeof DRAFT_FIELDS)[number], string> & { choices: readonly Choice[] };

/** Everything that determines what the page shows. Empty text means a field's default. */
export type Route = Record<(typeof PLACE_FIELDS)[number], string> & { view: View } & Draft;

export function draftOf(route: Route): Draft {
  return Object.fromEntries(
    [...DRAFT_FIELDS, "choices" as const].map((field) => [field, route[field]]),
  ) as Draft;
}

/** Encodes a route in the URL's fragment, which is never sent to a server and has room for a long task. */
export function hashOf(route: Route): string {
  const pairs = [
    ...FIELDS.filter((field) => route[field] !== "").map((field) => [field, route[field]]),
    ...route.choices.map((choice) => ["set", formatChoice(choice)]),
  ];
  const query = new URLSearchParams(pairs).toString().replaceAll("%2F", "/").replaceAll("%3D", "=");
  return `#/${route.view}${query && `?${query}`}`;
}

export function routeOf(hash: string): Route {
  const [, name, query] = /^#\/(\w*)\??(.*)$/s.exec(hash) ?? [];
  const parameters = new URLSearchParams(query);
  return {
    ...(Object.fromEntries(FIELDS.map((field) => [field, parameters.get(field) ?? ""])) as Record<
      (typeof FIELDS)[number],
      string
    >),
    view: VIEWS.find((view) => view === name) ?? "compose",
    choices: parameters.getAll("set").flatMap((text) => parseChoice(text) ?? []),
  };
}

export function listOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

/** Splits only at commas, for items that may contain spaces. */
export function commaListOf(text: string): string[] {
  return text.split(",").flatMap((item) => item.trim() || []);
}
