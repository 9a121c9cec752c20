import { getOrCreate, groupBy, maxOf, required, sum } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import { findPath } from "../../core/lists.js";
import { folderOf, stemOf } from "../../core/paths.js";
import { subjectOf } from "../../graph/companions.js";
import { keyOf, type Place } from "../../graph/graph.js";
import { familyOf } from "../../graph/languages/registry.js";
import { companionsIn } from "../../snapshot/graph-paths.js";
import type { Symbols } from "../../snapshot/symbols.js";
import { foldName, termsOfText } from "../../text/terms.js";
import type { Step } from "./reach.js";

/** The evidence that connects tests to the changed places. */
export interface Evidence {
  start: readonly Place[];
  steps: readonly Step[];
  /** The places where tests contain a changed symbol's name without a link. */
  asText: readonly Place[];
  /** The test files whose paths contain the changed symbol's name or its owner's name. */
  namesakes: readonly string[];
}

/** A direct call has weight 1, and these weights are relative to that. */
const WEIGHTS = {
  step: 0.6,
  guess: 0.6,
  import: 0.3,
  text: 0.5,
  /** The test's file is named after the file that it reaches. */
  companion: 1,
  /** A test's own name contains the symbol's name. */
  title: 1,
  /** The test imports the changed file, whatever it uses from it. */
  sameFile: 0.2,
  /** A test in another language usually mocks the code behind a route. */
  foreign: 0.25,
  /** The base score of a test with no other evidence. */
  least: 0.01,
};
/** The extra multiple for a test whose path has the same words as the changed file's path. */
const LIKE_PATH = 4;

/** Scores how likely each test file is to cover the changed places. Only order and ratios are meaningful. */
export function scoreTests(
  tests: readonly string[],
  evidence: Evidence,
  { symbols, importers }: { symbols: Symbols; importers: ReadonlySet<string> },
): Map<string, number> {
  const { start, asText, namesakes } = evidence;
  const { byFile, weightsByFile } = flowFrom(evidence, symbols);
  const scores = new Map(
    tests.map((path) => [path, WEIGHTS.least + WEIGHTS.sameFile * Number(importers.has(path))]),
  );
  const add = (path: string, weight: number): void => {
    const score = scores.get(path);
    if (score !== undefined) scores.set(path, score + weight);
  };

  for (const [path, weights] of weightsByFile) add(path, combineWeights(weights));
  const textual = groupBy(asText, ({ path }) => path);
  for (const [path, places] of textual)
    add(path, combineWeights(places.map(() => WEIGHTS.text / Math.sqrt(Math.sqrt(textual.size)))));
  for (const path of namesakes) add(path, WEIGHTS.companion / Math.sqrt(namesakes.length));
  const companions = companionsIn(symbols.table);
  for (const [path, weight] of byFile) {
    if (weight < WEIGHTS.least || roleOf(path) === "test") continue;
    for (const test of companions.testsOf(symbols.unit(path).file)) add(test, WEIGHTS.companion * weight);
  }
  const names = start.length > 1 ? [] : start.map((place) => foldName(symbols.at(place)?.name ?? "\0"));
  const titled = [...evidence.steps.map(({ within }) => within), ...asText].filter(
    (place) =>
      scores.has(place.path) && names.some((name) => foldName(symbols.at(place)?.name ?? "").includes(name)),
  );
  const titledPaths = new Set(titled.map(({ path }) => path));
  for (const path of titledPaths) add(path, WEIGHTS.title / Math.sqrt(titledPaths.size));

  const familyAt = (path: string): string => familyOf(required(findPath(symbols.table.files, path), path));
  const families = new Set(start.map(({ path }) => familyAt(path)));
  for (const [path, score] of scores)
    if (!families.has(familyAt(path))) scores.set(path, score * WEIGHTS.foreign);
  const likeness = likenessTo(start, tests, symbols);
  return new Map(Array.from(scores, ([path, score]) => [path, score * (1 + LIKE_PATH * likeness(path))]));
}

/** Combines weights. The strongest counts in full, and each further weight counts less. */
function combineWeights(weights: readonly number[]): number {
  return sum(weights.toSorted((a, b) => b - a).entries(), ([rank, weight]) => weight / (1 + rank) ** 1.5);
}

/**
 * Propagates weight from the changed places to their users, and on to theirs. A user with many users of its
 * own is a hub, whose tests are mostly about something else, so its weight is divided among them.
 */
function flowFrom(
  { start, steps }: Evidence,
  symbols: Symbols,
): { byFile: Map<string, number>; weightsByFile: Map<string, number[]> } {
  const byPlace = new Map(start.map((place) => [keyOf(place), 1]));
  const [byFile, weightsByFile] = [new Map(start.map(({ path }) => [path, 1])), new Map<string, number[]>()];
  const byName = new Map<string | undefined, number>();
  // The fallbacks cover the walk's jumps from a method to those it implements, and
  // from a constructor to its class.
  const weightOf = (place: Place): number =>
    byPlace.get(keyOf(place)) ?? byName.get(symbols.at(place)?.name) ?? byFile.get(place.path) ?? 0;
  const raise = <Key>(map: Map<Key, number>, key: Key, weight: number): unknown =>
    map.set(key, Math.max(weight, map.get(key) ?? 0));
  for (const [depth, level] of groupBy(steps, (step) => step.depth)) {
    for (const uses of groupBy(level, ({ target }) => keyOf(target)).values()) {
      const users = new Set(uses.map(({ within }) => within.path)).size;
      const share = depth === 1 ? 1 : (weightOf((uses[0] as Step).target) * WEIGHTS.step) / Math.sqrt(users);
      for (const { within, kind, confidence } of uses) {
        const weight =
          share * (kind === "import" ? WEIGHTS.import : 1) * (confidence === "guessed" ? WEIGHTS.guess : 1);
        getOrCreate(weightsByFile, within.path, () => []).push(weight);
        if (kind === "import") continue;
        // The more users a changed place has, the less each user says about it.
        const onward = depth === 1 ? weight / Math.sqrt(users) : weight;
        raise(byPlace, keyOf(within), onward);
        raise(byName, symbols.at(within)?.name, onward);
        raise(byFile, within.path, onward * WEIGHTS.step);
      }
    }
  }
  return { byFile, weightsByFile };
}

/**
 * Scores from 0 to 1 how many words a test's path shares with the changed paths and
 * names. Rare words count most.
 */
function likenessTo(
  start: readonly Place[],
  tests: readonly string[],
  symbols: Symbols,
): (path: string) => number {
  const wordsOf = (path: string): Set<string> =>
    new Set(
      termsOfText(`${folderOf(path).split("/").slice(-3).join(" ")} ${stemOf(path)} ${subjectOf(path)}`),
    );
  const name = start.length === 1 ? termsOfText(symbols.nameOf(start[0] as Place) ?? "") : [];
  const own = new Set([
    ...name,
    ...[...new Set(start.map(({ path }) => path))].flatMap((path) => [...wordsOf(path)]),
  ]);
  const words = new Map(tests.map((path) => [path, [...wordsOf(path)]]));
  const occurrences = groupBy([...words.values()].flat(), (word) => word);
  const rarity = (word: string): number =>
    Math.log((tests.length + 1) / (occurrences.get(word)?.length ?? 1));
  const shared = new Map(
    Array.from(words, ([path, all]) => {
      const common = sum(all, (word) => (own.has(word) ? rarity(word) : 0));
      return [path, common / Math.sqrt(1 + sum(all, rarity))];
    }),
  );
  const best = maxOf([...shared.values()]);
  return (path) => (best > 0 ? (shared.get(path) ?? 0) / best : 0);
}
