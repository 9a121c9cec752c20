import type { Link } from "../../../graph/graph.js";

/** A guess may point at a namesake, so guesses are used only if there are no resolved links. */
export function mostConfident(links: readonly Link[]): readonly Link[] {
  const resolved = links.filter(({ confidence }) => confidence === "resolved");
  return resolved.length > 0 ? resolved : links;
}
