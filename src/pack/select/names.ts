import { type CodeSymbol, qualifiedName } from "../../core/outline.js";
import { folderOf, stemOf } from "../../core/paths.js";
import { ownPath } from "../../core/team-paths.js";
import { type Graph, keyOf, type Place } from "../../graph/graph.js";
import { placeOf } from "../../graph/link-file.js";
import { lastName, outerName } from "../../graph/unit.js";
import { basesOf } from "../../snapshot/hierarchy.js";
import type { Symbols } from "../../snapshot/symbols.js";
import { namesIn } from "./notations.js";

export interface NameSources {
  graph: Graph;
  symbols: Symbols;
}

/** An import path in these languages starts with a module's or a crate's name, or passes through re-exports. */
const LOOSE_PATHS = /^(go|rust|python)$/;

/** Resolves a name such as `charge`, `Cart.add` or `shop.cart.add`, in any notation that `namesIn` reads. */
export async function placesNamed(target: string, sources: NameSources): Promise<Place[]> {
  for (const name of namesIn(target)) {
    const places = await definedAs(name, sources);
    if (places.length > 0) return places;
  }
  for (const name of namesIn(target)) {
    const places = await inheritedAs(name, sources);
    if (places.length > 0) return places;
  }
  return [];
}

/** Tools name a member by the object's class, which may have inherited it. */
async function inheritedAs(name: string, sources: NameSources): Promise<Place[]> {
  const found: Place[] = [];
  for (const owner of name.includes(".") ? await definedAs(outerName(name), sources) : []) {
    const [nearest] = (await basesOf(owner, sources)).flatMap(
      ({ place }) =>
        sources.symbols.unit(place.path).entities.get(`${sources.symbols.nameOf(place)}.${lastName(name)}`) ??
        [],
    );
    if (nearest && !found.some((each) => keyOf(each) === keyOf(placeOf(nearest))))
      found.push(placeOf(nearest));
  }
  return found;
}

async function definedAs(name: string, { graph, symbols }: NameSources): Promise<Place[]> {
  const places = await graph.definitionsNamed(name);
  await symbols.load(places.map(({ path }) => path));
  const fits = places.map((place) => fitOf(name, place, symbols));
  const best = fits.reduce((a, b) => Math.max(a, b), 0);
  return best > 0 ? places.filter((_, at) => fits[at] === best) : [];
}

/**
 * Scores how well a name fits a symbol: above 1 if it is a suffix of a full name, up to 1 if only the
 * modules differ, and otherwise 0.
 */
function fitOf(name: string, place: Place, symbols: Symbols): number {
  const { file, outline } = symbols.unit(place.path);
  const [own, path] = [qualifiedName(symbols.at(place) as CodeSymbol), ownPath(place.path)];
  const [namespace, nested] = [dotted(outline.namespace ?? ""), nestedName(place, symbols)];
  const modules = [
    "",
    namespace,
    dotted(path.replace(/\.\w+$/, "")),
    dotted(folderOf(path)),
    `${namespace}.${stemOf(path)}`,
    // OCaml's `cart.ml` is the module `Cart`.
    file.language === "ocaml" ? stemOf(path).replace(/^./, (first) => first.toUpperCase()) : "",
  ];
  const exact = modules.findIndex((module) =>
    [own, nested].some((each) => `.${module}.${each}`.endsWith(`.${name}`)),
  );
  if (exact >= 0) return 1 + modules.length - exact;
  if (!LOOSE_PATHS.test(file.language) || !name.endsWith(`.${own}`)) return 0;
  const written = name.slice(0, -own.length - 1).split(".");
  const known = new Set(`${modules.join(".")}.${nested}`.replaceAll("-", "_").split("."));
  const isKnown = (part = ""): boolean => known.has(part.replaceAll("-", "_"));
  // A crate's name is in its manifest, and need not be in any path.
  const isCrate = file.language === "rust" && /^[a-z_\d]+$/.test(written.join("."));
  return isKnown(written.at(-1)) || isCrate ? (1 + written.filter(isKnown).length) / (1 + written.length) : 0;
}

/** Returns a symbol's name, qualified by the modules and types that enclose it. */
function nestedName(place: Place, symbols: Symbols): string {
  const symbol = symbols.at(place) as CodeSymbol;
  if (symbol.container === undefined) return dotted(qualifiedName(symbol));
  return `${nestedName({ path: place.path, symbol: symbol.container }, symbols)}.${dotted(symbol.name)}`;
}

function dotted(name: string): string {
  return name.replace(/::|[/\\]/g, ".");
}
