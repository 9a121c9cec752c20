import { type FromFolder, seenFrom } from "../../core/current-folder.js";
import type { Confidence } from "../../graph/graph.js";
import { escapeControls, printablePath } from "../../text/wording.js";

/** How a hop is reached. `use` is a function that is passed by its name, or a value that is read. */
export type HopKind = "start" | "call" | "use" | "implementation" | "route" | "event" | "string" | "template";

/**
 * One symbol in a chain of calls. In a list, its caller is the nearest earlier hop whose depth is one less.
 */
export interface Hop {
  path: string;
  line: number;
  endLine: number;
  /** The qualified name. It is absent for code outside any symbol. */
  name?: string;
  /** The depth is 0 for a starting hop. */
  depth: number;
  kind: HopKind;
  confidence: Confidence;
  /** The calling line. It is absent for a starting hop. */
  from?: { path: string; line: number; text: string };
}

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
