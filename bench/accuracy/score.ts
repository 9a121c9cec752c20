import { groupBy, sum } from "../../src/core/collections.js";
import type { Confidence } from "../../src/graph/graph.js";
import type { FileFacts, Inheritance, Target } from "./facts.js";

/**
 * `found` and `missed` describe the compiler's answers, and the other three describe ours. `unjudged` marks an answer
 * of ours where the compiler has none.
 */
export type Outcome = "found" | "missed" | "right" | "wrong" | "unjudged";

export interface Verdict {
  outcome: Outcome;
  path: string;
  line: number;
  what: string;
}

export function count(verdicts: readonly Verdict[], ...outcomes: Outcome[]): number {
  return sum(verdicts, ({ outcome }) => Number(outcomes.includes(outcome)));
}

/** Returns NaN when there was nothing to find, which meets no target. */
export function recall(verdicts: readonly Verdict[]): number {
  return count(verdicts, "found") / count(verdicts, "found", "missed");
}

export function precision(verdicts: readonly Verdict[]): number {
  return count(verdicts, "right") / count(verdicts, "right", "wrong");
}

/** Each of our symbols can match one declaration, which must have the same name and lie within its lines. */
export function judgeDeclarations({ path, expected, actual }: FileFacts): Verdict[] {
  const unused = groupBy(actual.declarations, ({ name }) => name);
  const verdicts = (expected.declarations ?? []).flatMap(({ name, line }): Verdict[] => {
    const candidates = unused.get(name) ?? [];
    const index = candidates.findIndex(({ startLine, endLine }) => startLine <= line && line <= endLine);
    if (index >= 0) candidates.splice(index, 1);
    const outcomes: Outcome[] = index >= 0 ? ["found", "right"] : ["missed"];
    return outcomes.map((outcome) => ({ outcome, path, line, what: name }));
  });
  for (const { name, startLine } of [...unused.values()].flat())
    verdicts.push({ outcome: "wrong", path, line: startLine, what: name });
  return verdicts;
}

/** An edge is a file and a target, however many imports make it. */
export function judgeImports({ path, expected, actual }: FileFacts): Verdict[] {
  const { imports = [] } = expected;
  const edgesOf = (list: typeof imports): Map<string, { line: number; source: string }> =>
    new Map(list.flatMap((each) => (each.targets ?? []).map((target) => [target, each] as const)));
  const [theirs, ours] = [edgesOf(imports), edgesOf(actual.imports)];
  const open = new Set(imports.filter(({ targets }) => targets === null).map(({ source }) => source));
  const verdicts = (edges: typeof ours, judge: (target: string, source: string) => Outcome): Verdict[] =>
    [...edges].map(([target, { line, source }]) => ({
      outcome: judge(target, source),
      path,
      line,
      what: `${source} → ${target}`,
    }));
  return [
    ...verdicts(theirs, (target) => (ours.has(target) ? "found" : "missed")),
    ...verdicts(ours, (target, source) => {
      if (theirs.has(target)) return "right";
      return open.has(source) ? "unjudged" : "wrong";
    }),
  ];
}

function spell({ path, name }: Target): string {
  return `${name} in ${path}`;
}

/** Compares references as pairs of a line and a target. `counted` selects which of ours take part, by confidence. */
export function judgeReferences(
  { path, expected, actual }: FileFacts,
  counted: readonly Confidence[],
): Verdict[] {
  const mentions = actual.references.filter(({ confidence }) => counted.includes(confidence));
  const ours = groupBy(mentions, ({ line }) => line);
  const theirs = groupBy(expected.references ?? [], ({ line }) => line);
  const verdicts = new Map<string, Verdict>();
  const add = (outcome: Outcome, line: number, what: string): void =>
    void verdicts.set(`${outcome} ${line} ${what}`, { outcome, path, line, what });

  for (const { line, targets } of expected.references ?? []) {
    const spelt = [...new Set(targets?.map(spell))];
    const isFound = ours.get(line)?.some(({ target }) => spelt.includes(spell(target)));
    if (spelt.length > 0) add(isFound ? "found" : "missed", line, spelt.join(" or "));
  }
  for (const { line, target } of mentions) {
    const onLine = theirs.get(line) ?? [];
    const namesakes = onLine.filter(({ name }) => name === target.name.split(".").at(-1));
    const what = spell(target);
    if (onLine.some(({ targets }) => targets?.map(spell).includes(what))) add("right", line, what);
    else if (!expected.references || namesakes.some(({ targets }) => !targets)) add("unjudged", line, what);
    else {
      const instead = namesakes[0]?.targets?.[0];
      add("wrong", line, instead ? `${what}, which should be ${spell(instead)}` : what);
    }
  }
  return [...verdicts.values()];
}

/** A relation is an heir and a base. Those of a file that is left out, or in no build, are not judged. */
export function judgeHierarchy(
  files: readonly FileFacts[],
  list: Inheritance["list"],
  ours: readonly Inheritance[],
): Verdict[] {
  const byPath = new Map(files.map(({ path, expected }) => [path, expected]));
  const relationOf = (heir: Target, base: Target): [string, { heir: Target; base: Target }] => [
    `${spell(heir)} → ${spell(base)}`,
    { heir, base },
  ];
  const theirs = new Map(
    files.flatMap(({ path: from, expected }) =>
      (expected[list] ?? [])
        .filter(([, path]) => byPath.has(path))
        .map(([heir, path, name]) => relationOf({ path: from, name: heir }, { path, name })),
    ),
  );
  const given = new Map(
    ours.filter((each) => each.list === list).map(({ heir, base }) => relationOf(heir, base)),
  );
  const isJudged = (heir: Target, base: Target): boolean => {
    const [a, b] = [byPath.get(heir.path), byPath.get(base.path)];
    if (a?.builds) return a.builds.some((build) => b?.builds?.includes(build));
    return a?.[list] !== undefined && b !== undefined;
  };
  const verdictOf = (outcome: Outcome, what: string, { path, name }: Target): Verdict => {
    const line = byPath.get(path)?.declarations?.find((each) => each.name === name)?.line ?? 1;
    return { outcome, path, line, what };
  };
  return [
    ...Array.from(theirs, ([what, { heir }]) => verdictOf(given.has(what) ? "found" : "missed", what, heir)),
    ...Array.from(given, ([what, { heir, base }]) =>
      verdictOf(theirs.has(what) ? "right" : isJudged(heir, base) ? "wrong" : "unjudged", what, heir),
    ),
  ];
}
