import type { Place } from "../metrics.js";

/** The lines that `codegraph explore` shows as source. Each follows its file's heading, and starts with its number. */
export function placesIn(output: string): Place[] {
  let path = "";
  return [...output.matchAll(/^\*\*`([^`\n]+)`\*\*|^(\d+)\t/gm)].flatMap(([, heading, line]): Place[] => {
    path = heading ?? path;
    return heading ? [] : [{ path, startLine: Number(line), endLine: Number(line) }];
  });
}
