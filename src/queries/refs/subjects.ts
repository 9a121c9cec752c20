import type { CorpusFile } from "../../core/files.js";
import { rangeBelow } from "../../core/lists.js";
import type { LineRange } from "../../core/outline.js";
import { folderOf } from "../../core/paths.js";
import { type Graph, keyOf, type Place } from "../../graph/graph.js";
import { placeOf } from "../../graph/link-file.js";
import { areMembers } from "../../graph/unit.js";
import { emptyTarget, mayBeName, placesMeant, unknownTarget } from "../../pack/select/named-targets.js";
import { isRoute, routesMeant } from "../../pack/select/routes.js";
import { resolveTarget, unusablePath } from "../../pack/select/targets.js";
import { typedAs } from "../../pack/select/typed.js";
import type { Corpus } from "../../snapshot/corpus.js";
import type { Symbols } from "../../snapshot/symbols.js";
import { prototypesOf } from "./prototypes.js";

/** One thing that a target may mean. */
export interface Subject {
  /** A file, or the first of a symbol's overloads. */
  place: Place;
  /** The place itself, and everything inside it or belonging to it. */
  places: Place[];
}

export interface Subjects {
  subjects: Subject[];
  isAmbiguous: boolean;
  /** Set when the target names lines, and not a symbol or a whole file. */
  lines?: LineRange;
}

interface Sources {
  corpus: Corpus;
  graph: Graph;
  symbols: Symbols;
}

/**
 * Resolves any target. A file takes precedence over a symbol of the same name, and a symbol over a folder.
 */
export async function findSubjects(target: string, sources: Sources): Promise<Subjects> {
  const { corpus, symbols } = sources;
  // An entry copied from `show`, such as `Cart.add src/cart.ts:12`, is resolved by its location.
  const [, place] = / (\S+:\d+(?:-\d+)?)$/.exec(target) ?? [];
  if (place && (await mayBeName(corpus, target)) && !(await mayBeName(corpus, place)))
    return findSubjects(place, sources);
  const named = (await mayBeName(corpus, target)) ? await placesMeant(target, sources) : undefined;
  const [route, rival] =
    named && isRoute(target) && named[0]?.symbol === undefined ? routesMeant(target, sources.graph) : [];
  // A route with an unknown handler resolves to the line that declares the route.
  if (
    route &&
    !rival &&
    route.handler.symbol === undefined &&
    route.handler.path === route.declaration.path
  ) {
    const { line } = route.declaration;
    return { ...(await subjectsAt([route.handler], sources)), lines: { startLine: line, endLine: line } };
  }
  const typed = typedAs(corpus, target);
  const isFolder = async (): Promise<boolean> => {
    const [start, end] = rangeBelow(await corpus.files(), target);
    return start < end;
  };
  // `shop/cart` is read as a folder in preference to the member `cart` of `shop`.
  if (named?.length && !(typed.includes("/") && (await isFolder()))) return subjectsAt(named, sources);
  const found = await resolveTarget(corpus, target).catch((error: unknown) => {
    throw named ? unknownTarget(typed, error) : error;
  });
  if (found.kind === "unusable") throw unusablePath(found.verdict, corpus);
  if (found.kind !== "file" && found.files.length === 0) throw emptyTarget(typed, found.kind);
  if (found.kind !== "file") return filesAsSubjects(found.files, sources);
  if (!found.parts) return filesAsSubjects([found.file], sources);

  const { path } = found.file;
  await symbols.load([path]);
  const [name, unit, [lines]] = [found.symbol, symbols.unit(path), found.parts];
  if (name === undefined)
    return { ...(await subjectsAt([symbols.around(path, lines?.startLine ?? 1)], sources)), lines };
  const exact = unit.entities.get(name);
  const entities = exact ? [exact] : unit.endingIn(name);
  if (entities.length > 0) return subjectsAt(entities.map(placeOf), sources);
  // Headings and blocks cannot be referenced, so their file is used instead.
  return { ...(await subjectsAt([{ path }], sources)), lines };
}

async function subjectsAt(found: readonly Place[], sources: Sources): Promise<Subjects> {
  const { symbols } = sources;
  // A constructor shares its class's name but is a member of the class, so it is not a separate meaning.
  const owners = new Set(found.map((place) => `${place.path} ${symbols.nameOf(place)}`));
  const places = found.filter((place) => !owners.has(`${place.path} ${symbols.at(place)?.parent ?? ""}`));
  const subjects: Subject[] = [];
  const declarations = new Set<string>();
  for (const place of places) {
    const own = [place, ...(await membersOf(place, sources))];
    const prototypes = await prototypesOf(own, sources.graph, symbols);
    for (const each of prototypes) declarations.add(keyOf(each));
    subjects.push({ place, places: [...own, ...prototypes] });
  }
  // A prototype and its definition are one candidate.
  const meanings = subjects.filter(({ place }) => !declarations.has(keyOf(place)));
  return { subjects, isAmbiguous: meanings.length > 1 };
}

async function filesAsSubjects(files: readonly CorpusFile[], sources: Sources): Promise<Subjects> {
  await sources.symbols.load(files.map(({ path }) => path));
  const { subjects } = await subjectsAt(
    files.map(({ path }) => ({ path })),
    sources,
  );
  return { subjects, isAmbiguous: false };
}

async function membersOf(place: Place, { graph, symbols }: Sources): Promise<Place[]> {
  const name = symbols.nameOf(place);
  if (name === undefined) return Array.from(symbols.unit(place.path).entities.values(), placeOf);
  if (areMembers(symbols.allAt(place))) return [];
  // Go, Rust and C++ define a type's methods in the files around it too.
  const neighbours = graph
    .dependentsOf(place.path)
    .map(({ path }) => path)
    .filter((path) => folderOf(path) === folderOf(place.path));
  await symbols.load(neighbours);
  return [place.path, ...neighbours.filter((path) => !symbols.unit(path).entities.has(name))]
    .flatMap((path) => [...symbols.unit(path).entities.values()])
    .filter((entity) => entity.name.startsWith(`${name}.`))
    .map(placeOf);
}
