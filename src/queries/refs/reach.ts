import {
  type Confidence,
  type Graph,
  keyOf,
  type Mention,
  type Mentioners,
  type Place,
} from "../../graph/graph.js";
import { isDocument } from "../../graph/guesses.js";
import { isConstructor } from "../../graph/override-rules.js";
import type { Symbols } from "../../snapshot/symbols.js";
import { isAbstractAt, withHierarchy, withImplementations } from "./inheritance.js";
import { prototypesOf } from "./prototypes.js";

/** A mention found by walking out from a subject. It is `guessed` if any earlier mention on the path is. */
export interface Step extends Mention {
  /** The symbol, or else the file, that contains the mention. */
  within: Place;
  depth: number;
  /** The base member that the code names, where `target` is an implementation of it. */
  through?: Place;
}

export interface Reach {
  steps: Step[];
  unplaced: number;
  /** Whether `maxSteps` ended the walk early. */
  isCut: boolean;
}

/**
 * Follows mentions breadth first, to the users of the places or, with `isForward`, to what the places use.
 */
export async function reach(
  groups: readonly (readonly Place[])[],
  { graph, symbols }: { graph: Graph; symbols: Symbols },
  {
    maxDepth,
    isForward,
    maxSteps = Number.POSITIVE_INFINITY,
  }: { maxDepth: number; isForward: boolean; maxSteps?: number },
): Promise<Reach> {
  const start = groups.flat();
  const reached = new Map(start.map((place): [string, Confidence] => [keyOf(place), "resolved"]));
  // Uses of a type's or file's own members are skipped as uninformative. A recursive call is kept.
  const groupOf = new Map(groups.flatMap((group) => group.map((place) => [keyOf(place), group])));
  const isInner = (from: Place, to: Place): boolean => {
    const group = groupOf.get(keyOf(to));
    return group !== undefined && group.length > 1 && (groupOf.get(keyOf(from)) ?? group) === group;
  };
  const found: Reach = { steps: [], unplaced: 0, isCut: false };
  const sources = { graph, symbols };
  let frontier = start;
  for (let depth = 1; depth <= maxDepth && frontier.length > 0 && found.steps.length <= maxSteps; depth++) {
    const direct = isForward
      ? await mentionsFrom(frontier, graph, symbols)
      : await graph.mentionsOf(frontier);
    await symbols.load(direct.mentions.flatMap(({ path, target }) => [path, target.path]));
    const { mentions, unplaced } = isForward
      ? await withImplementations(direct, sources)
      : await withHierarchy(direct, depth === 1 ? groups : [frontier], depth === 1, sources);
    found.unplaced += unplaced;
    const next = new Map<string, Place>();
    const add = (place: Place, confidence: Confidence): void => {
      const key = keyOf(place);
      if (!reached.has(key)) next.set(key, place);
      if (next.has(key) && reached.get(key) !== "resolved") reached.set(key, confidence);
    };
    for (const mention of mentions) {
      const { line, kind, target, through, within = symbols.around(mention.path, line) } = mention;
      const [from, to] = isForward ? [within, target] : [target, within];
      if (isInner(from, to)) continue;
      const confidence = reached.get(keyOf(from)) === "guessed" ? "guessed" : mention.confidence;
      found.steps.push({
        line,
        kind,
        confidence,
        target,
        within,
        depth,
        through,
      });
      // The walk stops at imports, which run nothing, and at documents, which nothing depends on.
      if (kind === "import" || isDocument(symbols.unit(to.path).file)) continue;
      // An override runs none of its base's code, so a change affects it only if the
      // base is just a declaration.
      if (kind === "overrides" && (isForward || !isAbstractAt(from, sources))) continue;
      for (const place of isForward ? [to] : affectedBy(to, symbols)) add(place, confidence);
    }
    const prototypes =
      isForward || depth === maxDepth ? [] : await prototypesOf([...next.values()], graph, symbols);
    for (const place of prototypes) if (!reached.has(keyOf(place))) add(place, "resolved");
    frontier = [...next.values()];
  }
  found.isCut = frontier.length > 0 && found.steps.length > maxSteps;
  return found;
}

/**
 * Finds the mentions inside the places. Other symbols' mentions are dropped, so that
 * their targets are not loaded.
 */
async function mentionsFrom(places: readonly Place[], graph: Graph, symbols: Symbols): Promise<Mentioners> {
  const [paths, keys] = [new Set(places.map(({ path }) => path)), new Set(places.map(keyOf))];
  await symbols.load(paths);
  const mentions: Mentioners["mentions"] = [];
  for (const path of paths) {
    for (const mention of await graph.mentionsIn(path))
      if (keys.has(keyOf(symbols.around(path, mention.line)))) mentions.push({ ...mention, path });
  }
  return { mentions, unplaced: 0 };
}

/**
 * Adds the owning type for a constructor or a field, since other code names the type and not those members.
 */
function affectedBy(place: Place, symbols: Symbols): Place[] {
  const symbol = symbols.at(place);
  if (symbol?.container === undefined) return [place];
  const owner = { path: place.path, symbol: symbol.container };
  const isPartOfOwner =
    symbol.kind === "property" || isConstructor(symbol) || /^init(ialize)?$/.test(symbol.name);
  return isPartOfOwner ? [place, owner] : [place];
}
