import type { ValidationError } from "../../builders/errors/failure.js";
import { getOrCreate } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import { findPath } from "../../core/lists.js";
import { coversLine } from "../../core/ranges.js";
import { keyOf, type Mention, type Place } from "../../graph/graph.js";
import { MAX_CANDIDATES } from "../../graph/guesses.js";
import { familyOf } from "../../graph/languages/registry.js";
import { nearestTo } from "../../graph/locations.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import { enclosingAt, packFileAt } from "../excerpts.js";

export interface Definition extends Place {
  reason: string;
}

/** Matches the names that tools quote, and those that Go, javac and Node give without quotes. */
const NAME_PATTERNS = [
  /['"`‘]([^'"`‘’\n]{1,200})['"`’]/g,
  /(?:undefined:|has no field or method|\(type|in argument to|in call to|of type|symbol: +\w+|location: +\w+) +([\w.*[\]]+)/g,
  /([\w$.]+) (?:is not (?:a function|a constructor|defined)|undefined|does not implement)/g,
  /^([A-Z]\w+(?:Error|Exception)):|([\w.]+)\(\) (?:takes|missing|got)/g,
];
const MAX = { errors: 40, namesPerError: 8 };

function namesIn(message: string): string[] {
  const parts = NAME_PATTERNS.flatMap((pattern) =>
    Array.from(message.matchAll(pattern), (match) => match[1] ?? match[2] ?? ""),
  );
  return [...new Set(parts.flatMap((part) => part.match(/[A-Za-z_$][\w$]+/g) ?? []))].slice(
    0,
    MAX.namesPerError,
  );
}

/**
 * Finds the definitions that the errors name, then those that their lines use, and then those that a failed test calls.
 */
export async function findDefinitions(
  errors: readonly ValidationError[],
  context: BriefContext,
): Promise<Definition[]> {
  const [graph, files] = [await context.corpus.graph(), await context.corpus.files()];
  const mentions = new Map<string, Promise<Mention[]>>();
  const mentionsIn = (path: string): Promise<Mention[]> =>
    getOrCreate(mentions, path, () => graph.mentionsIn(path));
  const [named, used, tested] = [[] as Definition[], [] as Definition[], [] as Definition[]];
  if (errors.length > MAX.errors)
    context.run.warn(`Definitions are looked up for the first ${MAX.errors} errors only.`);
  for (const { message, file = "", line, inWorkspace, trace } of errors.slice(0, MAX.errors)) {
    const own = inWorkspace ? findPath(files, file) : undefined;
    const isSameFamily = ({ path }: Place): boolean =>
      !own || familyOf(findPath(files, path) ?? own) === familyOf(own);
    const inFile = own ? await mentionsIn(file) : [];
    for (const name of namesIn(message)) {
      const places = (await graph.definitionsNamed(name)).filter(isSameFamily);
      for (const place of likeliestDefinitions(places, { file, name, inFile }))
        named.push({ ...place, reason: `an error names ${name}` });
    }
    for (const frame of own ? [{ file, line }, ...trace.slice(0, 3)] : []) {
      const at = frame.line ?? 0;
      const around =
        roleOf(frame.file) === "test" ? enclosingAt(await packFileAt(context, frame.file), at) : undefined;
      for (const { target, kind, confidence, line: where } of await mentionsIn(frame.file)) {
        // A guessed link to a field is usually wrong.
        if (target.symbol === undefined || (confidence === "guessed" && kind !== "call")) continue;
        if (where === at && frame.file === file)
          used.push({ ...target, reason: `used at ${frame.file}:${at}` });
        else if (around && kind === "call" && where <= at && coversLine([around], where))
          tested.push({ ...target, reason: "a failed test calls it" });
      }
    }
  }
  const first = new Map<string, Definition>();
  for (const each of [...named, ...used, ...tested]) getOrCreate(first, keyOf(each), () => each);
  return [...first.values()];
}

/**
 * Chooses among definitions of one name. It prefers those that the file uses, then those in files that it uses, and
 * then the nearest if the name is rare.
 */
function likeliestDefinitions(
  places: readonly Place[],
  { file, name, inFile }: { file: string; name: string; inFile: readonly Mention[] },
): Place[] {
  const [targets, reached] = [
    new Set(inFile.map(({ target }) => keyOf(target))),
    new Set([file, ...inFile.map(({ target }) => target.path)]),
  ];
  const isDistinctive = /[A-Z_]/.test(name) && places.length <= MAX_CANDIDATES;
  const nearest = isDistinctive
    ? nearestTo(
        file,
        places.map(({ path }) => path),
      )
    : [];
  const choices = [
    places.filter((place) => targets.has(keyOf(place))),
    places.filter(({ path }) => reached.has(path)),
    places.filter(({ path }) => nearest.includes(path)),
  ];
  return (choices.find(({ length }) => length > 0) ?? []).slice(0, 2);
}
