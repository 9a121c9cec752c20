import { groupBy, sum } from "../../../core/collections.js";
import { compareText, folderOf, isWithin } from "../../../core/paths.js";
import type { Route } from "../../../graph/graph.js";
import { shorten } from "../../../text/lines.js";
import { formatNumber, plural, printablePath } from "../../../text/wording.js";
import type { Part } from "./part.js";

/** One path, with all of its methods. */
interface Endpoint {
  segments: string[];
  routes: Route[];
}

/** The endpoints whose paths start with these segments and that are not in a group with a longer prefix. */
interface Group {
  prefix: string[];
  endpoints: Endpoint[];
}

/** A larger group is split by its next segment, where that gives groups of at least `LEAST_GROUP`. */
const [MAX_GROUP, LEAST_GROUP] = [12, 3];
const MAX_DEPTH = 8;
const MAX_PATH_LENGTH = 120;
/** The number of levels from listing none of a group's endpoints to listing all. */
const STEPS = 20;

/**
 * Writes a row for each prefix. With little room, only the largest prefixes are shown, with counts. With more
 * room, each row lists a growing share of its paths, shortest first.
 */
export function routesPart(routes: readonly Route[]): Part {
  const endpoints = Array.from(
    // An unknown first segment is a prefix from the settings, which is usually empty.
    groupBy(routes, ({ path }) => path.replace(/^\/\{\}(?=\/|$)/, "")),
    ([path, own]): Endpoint => ({ segments: path.split("/").filter(Boolean), routes: own }),
  ).sort(
    (a, b) =>
      a.segments.length - b.segments.length || compareText(a.segments.join("/"), b.segments.join("/")),
  );
  const groups = split({ prefix: [], endpoints }).sort((a, b) => b.endpoints.length - a.endpoints.length);
  const isAny = sum(routes, ({ method }) => Number(method === "ANY") - Number(method === "GET")) > 0;
  const usual = isAny ? "ANY" : "GET";
  const write = (level: number): string => {
    const shown = groups.slice(0, level).sort((a, b) => compareText(a.prefix.join("/"), b.prefix.join("/")));
    const share = Math.max(0, level - groups.length) / STEPS;
    const rest = sum(groups.slice(level), (group) => group.endpoints.length);
    const rows = shown.map((group) => rowOf(group, share, usual));
    return [...rows, ...(rest > 0 ? [`… ${plural(rest, "other path")}`] : [])].join("\n");
  };
  const note = `${formatNumber(routes.length)} in all; prefix | paths below it, ${usual} unless marked | handlers`;
  return { name: "routes", note, levels: groups.length > 0 ? groups.length + STEPS : 0, write };
}

function split({ prefix, endpoints }: Group): Group[] {
  if (endpoints.length === 0) return [];
  const children = groupBy(endpoints, ({ segments }) => segments[prefix.length]);
  const [only] = children.size === 1 ? children.keys() : [];
  const isSplit =
    only !== undefined ? endpoints.length > 1 : endpoints.length > MAX_GROUP || prefix.length === 0;
  if (!isSplit || prefix.length >= MAX_DEPTH) return [{ prefix, endpoints }];
  const apart = [...children].filter(
    ([name, own]) => name !== undefined && (own.length >= LEAST_GROUP || name === only),
  );
  const moved = new Set(apart.flatMap(([, own]) => own));
  const kept = endpoints.filter((each) => !moved.has(each));
  const below = apart.flatMap(([name, own]) =>
    split({ prefix: [...prefix, name as string], endpoints: own }),
  );
  return kept.length > 0 ? [{ prefix, endpoints: kept }, ...below] : below;
}

function rowOf({ prefix, endpoints }: Group, share: number, usual: string): string {
  const named = endpoints.slice(0, Math.ceil(endpoints.length * share)).map(({ segments, routes }) => {
    const methods = [...new Set(routes.map(({ method }) => method))].sort().join("+");
    const path = shorten(segments.slice(prefix.length).join("/"), MAX_PATH_LENGTH) || ".";
    return methods === usual ? path : `${methods} ${path}`;
  });
  const rest = endpoints.length - named.length;
  const paths =
    named.length === 0 ? plural(rest, "path") : [...named, ...(rest > 0 ? [`+${rest}`] : [])].join(", ");
  const all = endpoints.flatMap(({ routes }) => routes.map(({ handler }) => handler));
  // A redirect's handler is only the file that declares it.
  const found = all.filter(({ symbol }) => symbol !== undefined);
  const handlers = (found.length > 0 ? found : all).map(({ path }) => path);
  return `/${shorten(prefix.join("/"), MAX_PATH_LENGTH)} | ${paths} | ${printablePath(commonLocationOf(handlers))}`;
}

/** Returns the file, or else the deepest folder, that holds most of these paths. */
export function commonLocationOf(paths: readonly string[]): string {
  const holdsMost = (home: string): boolean =>
    sum(paths, (path) => Number(isWithin(path, home))) > paths.length * 0.75;
  // Any folder that holds most of the paths also holds the median path.
  const middle = paths.toSorted(compareText)[paths.length >> 1] ?? "";
  let home = middle;
  while (home !== "" && !holdsMost(home)) home = folderOf(home);
  return home === middle ? home : `${home || "."}/`;
}
