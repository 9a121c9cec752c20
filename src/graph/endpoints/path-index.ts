import { getOrCreate } from "../../core/collections.js";

/** An item with a full path, such as `/api/users/{id}`. */
export interface Addressed {
  path: string;
  method?: string;
}

export interface PathMatch<T> {
  /** The items that fit best, all equally well. */
  items: T[];
  /** False when a prefix or the meaning of a variable had to be assumed. */
  isExact: boolean;
}

/** A segment that a client may get from its base URL, or a router from its configuration. */
const BASE_SEGMENT = /^(?:api|rest|v\d+(?:\.\d+)?|v\{[^}]*\})$/;
/** A variable with such a name selects among routes. Any other variable is a route parameter. */
const SELECTOR = /^\{\w*(?:type|action|kind|operation|verb|command|mode)\}$/;
const VARIABLE = /\{[^}]*\}/g;

/** Scores for how well a segment of a URL fits a segment of a route. */
const FIT = { same: 10, variable: 8, partly: 7, selected: 6, value: 4, none: Number.NEGATIVE_INFINITY };
/** The penalties for a prefix that one side lacks, and for a route that matches all remaining segments. */
const COST = { base: 0.5, anyPrefix: 0.75, rest: 0.125 };
/** A URL after an unknown base may lack any prefix if it fits at least this well. */
const STRONG_FIT = 2 * FIT.same;

/** Finds the routes that a URL leads to. */
export class PathIndex<T extends Addressed> {
  readonly #bySegment = new Map<string, { item: T; segments: string[] }[]>();

  constructor(items: Iterable<T>) {
    for (const item of items) {
      const entry = { item, segments: segmentsOf(item.path) };
      for (const word of wordsOf(entry.segments)) getOrCreate(this.#bySegment, word, () => []).push(entry);
    }
  }

  /** A URL that starts with a variable, or without a slash, is assumed to follow an unknown base. */
  match(url: string, method: string | undefined, accepts: (item: T) => boolean = () => true): PathMatch<T> {
    const isOpen = !url.startsWith("/");
    const segments = segmentsOf(url.replace(/^(?:\{[^}]*\})+/, ""));
    let [best, items] = [FIT.none, [] as T[]];
    const words = isOpen && segments.length === 0 ? [] : wordsOf(segments);
    for (const { item, segments: route } of new Set(
      words.flatMap((word) => this.#bySegment.get(word) ?? []),
    )) {
      if (method !== undefined && item.method !== undefined && item.method !== method) continue;
      const fit = bestFit(segments, route, isOpen);
      if (fit === FIT.none || fit < best || !accepts(item)) continue;
      if (fit > best) [best, items] = [fit, []];
      items.push(item);
    }
    // An unknown prefix is assumed only if a single route ends this way.
    if (best % 1 === 1 - COST.anyPrefix && items.some(({ path }) => path !== items[0]?.path)) items = [];
    return {
      items,
      isExact: !isOpen && Number.isInteger(best) && !segments.some((each) => SELECTOR.test(each)),
    };
  }
}

function segmentsOf(path: string): string[] {
  return path.toLowerCase().split("/").filter(Boolean);
}

/** Returns a path's index words. A URL and its route share at least one of them. */
function wordsOf(segments: readonly string[]): string[] {
  const words = segments
    .map((segment) => segment.replace(VARIABLE, "").replace(/\.json$/, ""))
    .filter(Boolean);
  const distinctive = words.filter((word) => !BASE_SEGMENT.test(word) && word !== "v");
  return distinctive.length > 0 ? [...new Set(distinctive)] : [segments.join("/").replace(VARIABLE, "{}")];
}

/** Either side may lack a prefix that the other has, at a fractional penalty. */
function bestFit(url: readonly string[], route: readonly string[], isOpen: boolean): number {
  let best = fitOf(url, route);
  for (let skipped = 1; BASE_SEGMENT.test(url[skipped - 1] ?? ""); skipped++)
    best = Math.max(best, fitOf(url.slice(skipped), route) - COST.base);
  const prefix = route.slice(0, Math.max(0, route.length - url.length));
  if (prefix.length === 0) return best;
  const fit = fitOf(url, route.slice(prefix.length));
  if (prefix.every((segment) => BASE_SEGMENT.test(segment))) return Math.max(best, fit - COST.base);
  const mayLack = isOpen && fit >= STRONG_FIT && !prefix.some((segment) => segment.includes("{"));
  return mayLack ? Math.max(best, fit - COST.anyPrefix) : best;
}

function fitOf(url: readonly string[], route: readonly string[]): number {
  let fit = 0;
  for (const [at, expected] of route.entries()) {
    if (expected.startsWith("{*")) return fit - COST.rest;
    if (at >= url.length) return FIT.none;
    fit += segmentFit(url[at] as string, expected, at === url.length - 1);
    if (fit === FIT.none) break;
  }
  return url.length === route.length ? fit : FIT.none;
}

function segmentFit(given: string, expected: string, isLast: boolean): number {
  if (given === expected) return given.includes("{") ? FIT.variable : FIT.same;
  const [ours, theirs] = [given.replace(VARIABLE, "\0"), expected.replace(VARIABLE, "\0")];
  if (SELECTOR.test(given)) {
    if (theirs !== "\0") return FIT.selected;
    return SELECTOR.test(expected) ? FIT.variable : FIT.value;
  }
  if (ours === theirs) return FIT.variable;
  if (theirs === "\0") return FIT.value;
  if (theirs.includes("\0"))
    return ours !== "\0" && hasForm(ours, theirs.split("\0")) ? FIT.partly : FIT.none;
  // The end of a URL may be its query or its format.
  return isLast && (ours === `${theirs}\0` || ours === `${theirs}.json`) ? FIT.same - 1 : FIT.none;
}

/** Whether a text consists of these pieces, with at least one character between each pair. */
function hasForm(text: string, pieces: readonly string[]): boolean {
  const [first = "", last = ""] = [pieces[0], pieces.at(-1)];
  let at = text.startsWith(first) ? first.length : -1;
  for (const piece of pieces.slice(1, -1)) {
    const found = at < 0 ? -1 : text.indexOf(piece, at + 1);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && text.endsWith(last) && text.length - last.length > at;
}
