import type { Confidence } from "../../graph/graph.js";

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
