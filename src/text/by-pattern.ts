import { folderOf } from "../core/paths.js";
import { RuleList } from "./rule-list.js";

/** A setting that maps gitignore-style patterns to values. */
export type ByPattern = Readonly<Record<string, string>>;

const OPTIONS = { source: "settings", base: "", ignoreCase: false, isFile: false };
const compiled = new WeakMap<ByPattern, { list: RuleList; value: string }[]>();

/** The value of the last pattern that matches a file or a folder above it. */
export function statedFor(path: string, values: ByPattern): string | undefined {
  const lists =
    compiled.get(values) ??
    Object.entries(values).map(([pattern, value]) => ({ list: new RuleList([pattern], OPTIONS), value }));
  compiled.set(values, lists);
  return lists.findLast(({ list }) => covers(list, path))?.value;
}

function covers(list: RuleList, path: string): boolean {
  for (let each = path; each !== ""; each = folderOf(each))
    if (list.match(each, each !== path)?.negated === false) return true;
  return false;
}
