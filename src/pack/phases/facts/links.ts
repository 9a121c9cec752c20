import type { Link } from "../../../graph/graph.js";

/** A guess may be of a namesake, so guesses count only where a language gives nothing better. */
export function mostConfident(links: readonly Link[]): readonly Link[] {
  const resolved = links.filter(({ confidence }) => confidence === "resolved");
  return resolved.length > 0 ? resolved : links;
}
