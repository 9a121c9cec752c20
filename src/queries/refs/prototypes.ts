import { groupBy } from "../../core/collections.js";
import type { Graph, Place } from "../../graph/graph.js";
import { familyOf } from "../../graph/languages/registry.js";
import { placeOf } from "../../graph/link-file.js";
import type { Symbols } from "../../snapshot/symbols.js";

/** Finds the header declarations of C and C++ definitions, since callers refer to those declarations. */
export async function prototypesOf(
  places: readonly Place[],
  graph: Graph,
  symbols: Symbols,
): Promise<Place[]> {
  const prototypes: Place[] = [];
  for (const [path, inside] of groupBy(places, (place) => place.path)) {
    if (familyOf(symbols.unit(path).file) !== "c") continue;
    const headers = graph.importsOf(path).flatMap(({ paths }) => paths);
    await symbols.load(headers);
    for (const place of inside.filter((each) => symbols.at(each)?.exported)) {
      const twins = headers.flatMap(
        (header) => symbols.unit(header).entities.get(symbols.nameOf(place) ?? "") ?? [],
      );
      prototypes.push(...twins.map(placeOf).filter((twin) => symbols.at(twin)?.kind !== "module"));
    }
  }
  return prototypes;
}
