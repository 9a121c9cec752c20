import { groupBy } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import { roleOf } from "../../core/file-role.js";
import { byCommand, CHOOSE_WORKSPACE } from "../../core/notice.js";
import { routesAt } from "../../graph/endpoints/routes.js";
import { type Graph, keyOf, type Route } from "../../graph/graph.js";
import { redactSecrets } from "../../secrets/secrets.js";
import { listSome, nearest } from "../../text/wording.js";

const ROUTE =
  /^(?:(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|ANY|ALL) +(?=\S+$))?(https?:\/\/[^/\s]*(?=\/|$))?(\S*)$/i;

/** Whether the target looks like `POST /api/send`, `/api/send` or a full URL. */
export function isRoute(target: string): boolean {
  const [, method, origin, path] = ROUTE.exec(target) ?? [];
  return Boolean(method ?? origin ?? path?.startsWith("/"));
}

function parseRoute(target: string): { method?: string; path: string } {
  const [, verb, , written = ""] = ROUTE.exec(target) ?? [];
  const method = /^(any|all)$/i.test(verb ?? "") ? undefined : verb;
  const path = written.replace(/#.*/, "").replace(/^\/?/, "/");
  return { method, path };
}

/**
 * Resolves a target to its routes, one per handler. Routes declared in tests are used
 * only if there are no others.
 */
export function routesMeant(target: string, graph: Graph): Route[] {
  const { method, path } = parseRoute(target);
  // A prefix that is computed at run time is stored as `{}`, and is usually empty.
  const all = graph
    .routes()
    .flatMap((route) =>
      route.path.startsWith("/{}/") ? [route, { ...route, path: route.path.slice(3) }] : route,
    );
  const own = routesAt(
    all.filter(({ declaration }) => roleOf(declaration.path) !== "test"),
    path,
    method,
  );
  const found = own.length > 0 ? own : routesAt(all, path, method);
  return Array.from(groupBy(found, ({ handler }) => keyOf(handler)).values(), ([first]) => first as Route);
}

export function unknownRoute(target: string, all: readonly Route[]): RepobriefError {
  const { path } = parseRoute(target);
  const like = nearest(path, new Set(all.map((route) => route.path)));
  const near = like === undefined ? routesAt(all, path) : all.filter((route) => route.path === like);
  const names = [...new Set(near.map((route) => `${route.method} ${route.path}`))];
  const guess = names.length > 0 ? redactSecrets(`Did you mean ${listSome(names, 5)}?`) : undefined;
  if (!target.startsWith("/")) {
    const remedy = guess ? undefined : byCommand("`repobrief search` may find it by the route's words.");
    return new RepobriefError(
      "symbol_not_found",
      `No route matches ${target}.`,
      guess ?? "Name its handler instead.",
      { remedy },
    );
  }
  const message = `${target} is outside the workspace, and no route matches it.`;
  return new RepobriefError("path_outside_workspace", message, guess ?? "", {
    remedy: guess ? undefined : CHOOSE_WORKSPACE,
  });
}
