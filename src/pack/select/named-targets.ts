import { relativePath } from "../../core/current-folder.js";
import { RepobriefError } from "../../core/errors.js";
import { findPath } from "../../core/lists.js";
import { byCommand } from "../../core/notice.js";
import { isWithin, stemOf } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import type { Place } from "../../graph/graph.js";
import { MAX_CANDIDATES } from "../../graph/guesses.js";
import { grammarOf } from "../../outline/languages.js";
import { redactSecrets } from "../../secrets/secrets.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Symbols } from "../../snapshot/symbols.js";
import { listSome } from "../../text/wording.js";
import { type NameSources, placesNamed } from "./names.js";
import { splitPart } from "./parts.js";
import { isRoute, routesMeant, unknownRoute } from "./routes.js";
import { resolveTarget, type Target } from "./targets.js";
import { typedAs } from "./typed.js";

const COMPONENT = /\.(?:vue|svelte|astro|razor)$/;

/** Whether the target is neither a file nor a part of one. */
export async function mayBeName(corpus: Corpus, target: string): Promise<boolean> {
  const files = await corpus.files();
  return ![{ path: target }, ...splitPart(target)].some(({ path }) => findPath(files, path));
}

/**
 * Resolves a name to its symbols, those in the current folder first, or a route to its
 * handlers. Their files are loaded.
 */
export async function placesMeant(
  target: string,
  sources: NameSources & { corpus: Corpus },
): Promise<Place[]> {
  if (!isRoute(target)) {
    const { corpus } = sources;
    const name = typedAs(corpus, target);
    const named = await placesNamed(name, sources);
    const isNear = ({ path }: Place): number => Number(isWithin(path, corpus.currentFolder ?? ""));
    return (named.length > 0 ? named : await namedByFile(name, sources)).toSorted(
      (a, b) => isNear(b) - isNear(a),
    );
  }
  const handlers = routesMeant(target, sources.graph).map(({ handler }) => handler);
  // An inline handler is named after its route as written, without its routers' prefixes.
  if (handlers.length === 0) handlers.push(...(await sources.graph.definitionsNamed(target)));
  if (handlers.length === 0) throw unknownRoute(target, sources.graph.routes());
  await sources.symbols.load(handlers.map(({ path }) => path));
  return handlers;
}

/** A single-file component and an anonymous default export are known by their file's name. */
async function namedByFile(
  name: string,
  { corpus, graph, symbols }: NameSources & { corpus: Corpus },
): Promise<Place[]> {
  if (!/^[\w-]+$/.test(name)) return [];
  const components = (await corpus.files()).flatMap(({ path }) => (COMPONENT.test(path) ? { path } : []));
  const exports = (await graph.definitionsNamed("default")).filter(({ path }) => !COMPONENT.test(path));
  const found = [...components, ...exports].filter(({ path }) => stemOf(path) === name);
  await symbols.load(found.map(({ path }) => path));
  return found;
}

/**
 * Resolves a target of a selection. A target that is not a path is looked up as a name or a route, and may
 * have a few meanings. That lookup needs the graph, so it is skipped for what looks like a mistyped path.
 */
export async function resolveTargetOrName(corpus: Corpus, target: string, run: Run): Promise<Target[]> {
  const typed = typedAs(corpus, target);
  const mayBeCode = isRoute(typed) || (!isOnlyPath(typed) && !isSourceFile(typed));
  try {
    const found = await resolveTarget(corpus, target);
    const isEmptyGlob = found.kind === "glob" && found.files.length === 0;
    const mayBeMeant = isEmptyGlob && mayBeCode && !/(?<!\()\*/.test(typed);
    return (mayBeMeant && (await partsNamed(corpus, target, run))) || [found];
  } catch (error) {
    const parts = isMissingPath(error) && mayBeCode && (await partsNamed(corpus, target, run));
    if (!parts) throw error;
    return parts;
  }
}

async function partsNamed(corpus: Corpus, target: string, run: Run): Promise<Target[] | undefined> {
  const [files, graph] = [await corpus.files(), await corpus.graph()];
  const symbols = new Symbols(corpus, { get: (path) => findPath(files, path) });
  const places = await placesMeant(target, { corpus, graph, symbols });
  if (places.length === 0) return undefined;
  const labels = places.map((place) => [place.path, symbols.nameOf(place) ?? []].flat().join("#"));
  const paths = new Set(places.map(({ path }) => path));
  const typed = typedAs(corpus, target);
  const meanings = redactSecrets(
    listSome(
      labels.map((label) => relativePath(corpus, label)),
      10,
    ),
  );
  if (paths.size > MAX_CANDIDATES)
    throw new RepobriefError("invalid_request", `${typed} is ambiguous.`, `Name one of ${meanings}.`);
  if (paths.size > 1) run.warn(`${typed} is ambiguous, and stands for all of ${meanings}.`);
  return Promise.all(labels.map((label) => resolveTarget(corpus, label)));
}

/** `Cart.t` is more often a type than a Perl test, and the same goes for the extensions `.m` and `.r`. */
function isSourceFile(target: string): boolean {
  return grammarOf(target) !== undefined && !/\.[tmr]$/i.test(target);
}

/**
 * Whether the target can only be a path. Names contain a slash only in Go's
 * import paths and Elixir's arities.
 */
function isOnlyPath(target: string): boolean {
  return target.includes("/") && !/\/[^/]*\.[A-Z(][^/]*$|\/\d+$|^Test|\)$/.test(target);
}

function isMissingPath(error: unknown): error is RepobriefError {
  return error instanceof RepobriefError && error.code === "path_not_found";
}

/** Rewords the error of a missing path for a target that may have been meant as a name. */
export function unknownTarget(target: string, error: unknown): unknown {
  if (!isMissingPath(error) || isOnlyPath(target)) return error;
  const message = `No symbol or file is named ${target}.`;
  if (error.remedy?.action === "use_path")
    return new RepobriefError("symbol_not_found", message, error.generalHint, { remedy: error.remedy });
  const hint = "Names are case-sensitive, and those local to a function are not known.";
  return new RepobriefError("symbol_not_found", message, hint, {
    remedy: byCommand("`repobrief map` lists the others."),
  });
}

export function emptyTarget(target: string, kind: "folder" | "glob"): RepobriefError {
  const message =
    kind === "glob"
      ? `No symbol is named ${target}, and as a pattern it matches no file.`
      : `The folder ${target || "."} has no usable files.`;
  const remedy = byCommand("`repobrief tree` lists the files, and `repobrief map` their symbols.");
  return new RepobriefError("path_not_found", message, "", { remedy });
}
