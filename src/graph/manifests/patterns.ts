import { groupBy } from "../../core/collections.js";
import type { Fields } from "./read.js";

/** Caches each map's patterns by the text before their `*`. A large repository's `paths` has thousands. */
const knownPatterns = new WeakMap<Fields, Map<string, string[]>>();

/** Looks a name up in `exports`, `imports` or tsconfig's `paths`: exactly, or by its longest pattern. */
export function mapped(map: Fields, name: string, read: (value: unknown) => string[]): string[] | undefined {
  if (Object.hasOwn(map, name)) return read(map[name]);
  const patterns = patternsOf(map);
  for (let start = name.length; start >= 0 && patterns.size > 0; start--) {
    const rest = name.slice(start);
    const key = patterns.get(name.slice(0, start))?.find((each) => rest.endsWith(each.slice(start + 1)));
    if (key === undefined) continue;
    const star = rest.slice(0, name.length - key.length + 1);
    return read(map[key]).map((target) => target.split("*").join(star));
  }
  return undefined;
}

function patternsOf(map: Fields): Map<string, string[]> {
  const patterns =
    knownPatterns.get(map) ??
    groupBy(
      Object.keys(map).filter((key) => key.includes("*")),
      (key) => key.slice(0, key.indexOf("*")),
    );
  knownPatterns.set(map, patterns);
  return patterns;
}
