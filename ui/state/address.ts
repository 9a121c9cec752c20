import { type Choice, formatChoice, parseChoice } from "../../src/core/choices.js";

export const VIEWS = ["compose", "search", "status"] as const;
export type View = (typeof VIEWS)[number];

const FIELDS = [
  ...["workspace", "task", "phase", "budget", "format", "overview", "selection"],
  ...["q", "type", "dir", "kind", "retrievers", "file", "lines"],
  ...["team", "repos"],
] as const;

/** All that says what the page shows. Empty text is the default. */
export type Route = Record<(typeof FIELDS)[number], string> & { view: View; choices: readonly Choice[] };

/** It is all in the fragment, which a browser sends to no server and which has room for a long task. */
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
