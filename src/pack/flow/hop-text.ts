import { type FromFolder, seenFrom } from "../../core/current-folder.js";
import { escapeControls, printablePath } from "../../text/wording.js";
import type { Hop } from "./hops.js";

/** Formats a hop as `Cart.add src/cart.ts:12`. */
export function labelOf({ name, path, line }: Pick<Hop, "name" | "path" | "line">): string {
  return `${escapeControls(name ?? "(top level)")} ${printablePath(path)}:${line}`;
}

function describeCall({ kind, confidence }: Hop): string {
  return confidence === "guessed" ? `guessed ${kind}` : kind;
}

/**
 * Renders numbered hops, each below the line that calls it. A further chain starts where
 * it leaves the previous chain.
 */
export function describeChains(hops: readonly Hop[], place: FromFolder = {}): string {
  const linesOf = (hop: Hop, at: number): string[] => {
    const { depth, from } = hop;
    const isFurther = depth <= (hops[at - 1]?.depth ?? -1);
    return [
      ...(isFurther ? [depth === 0 ? "Also:" : `Also, from ${depth}:`] : []),
      ...(from
        ? [`   ${from.line}: [${describeCall(hop)}] ${escapeControls(from.text.replaceAll("\t", " "))}`]
        : []),
      `${depth + 1}. ${labelOf(seenFrom(place, hop))}`,
    ];
  };
  return hops.flatMap(linesOf).join("\n");
}

/** Renders one line per hop, indented below its caller and starting with the number of the calling line. */
export function describeTree(hops: readonly Hop[], place: FromFolder = {}): string {
  const lineOf = (hop: Hop): string =>
    `${"  ".repeat(hop.depth)}${hop.from ? `${hop.from.line}: [${describeCall(hop)}] ` : ""}${labelOf(seenFrom(place, hop))}`;
  return hops.map(lineOf).join("\n");
}
