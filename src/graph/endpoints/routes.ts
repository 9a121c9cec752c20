import type { CorpusFile } from "../../core/files.js";
import { indexOfPath } from "../../core/lists.js";
import type { Route } from "../graph.js";
import type { LinkSet } from "../link-set.js";
import { symbolWithMark } from "../marks.js";
import { PathIndex } from "./path-index.js";
import { RouteTable } from "./route-table.js";

const known = new WeakMap<LinkSet, readonly Route[]>();

/** Returns the HTTP routes in a set of links. The result is cached for the lifetime of the set. */
export function routesOf(set: LinkSet, files: readonly CorpusFile[]): readonly Route[] {
  const routes =
    known.get(set) ??
    new RouteTable(set, "url").routes.map(({ path, method = "ANY", handler, declarer }): Route => {
      const symbol = symbolWithMark(set.list("marks", indexOfPath(files, handler.path) ?? -1), handler.mark);
      return {
        method,
        path,
        declaration: { path: declarer, line: handler.line },
        handler: symbol < 0 ? { path: handler.path } : { path: handler.path, symbol },
      };
    });
  known.set(set, routes);
  return routes;
}

/**
 * Finds the routes that best fit a path. The path may have values, as in `/users/7`, or parameters written as
 * `:id`, `{id}`, `<id>` or `[id]`.
 */
export function routesAt(routes: readonly Route[], path: string, method?: string): Route[] {
  const items = routes.map((route) => ({
    route,
    path: route.path,
    method: route.method === "ANY" ? undefined : route.method,
  }));
  const url = path.replace(/\?.*/s, "").replace(/(?<=\/):\w+|<[^<>]*>|\[[^[\]]*\]/g, "{}");
  return new PathIndex(items).match(url, method?.toUpperCase()).items.map(({ route }) => route);
}
