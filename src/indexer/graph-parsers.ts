import { hash32 } from "../core/hash.js";
import { grammarOf, languageOf } from "../outline/languages.js";
import { pathColumn } from "../snapshot/path-index.js";
import type { View } from "./view.js";

/** By kind of file, all but the content that its outlines depend on. */
export type Parsers = Record<string, string>;

const KINDS = pathColumn("language and grammar", (path) => hash32(`${languageOf(path)} ${grammarOf(path)}`));

/** Files of one language and grammar are outlined alike, so one file of each kind stands for the rest. */
export function parsersOf(view: View): Parsers {
  const { table } = view;
  const kinds = table.paths.column(KINDS);
  const parsers: Parsers = {};
  for (const id of table.paths.memo("one file of each kind", () =>
    [...new Set(kinds)].map((kind) => kinds.indexOf(kind)),
  )) {
    const file = table.at(id);
    parsers[kinds[id] as number] = view.sourceOf(file).key.replace(file.hash, "");
  }
  return parsers;
}

/** Whether links that were made with the earlier parsers can be built on. */
export function areCompatible(earlier: Parsers, later: Parsers): boolean {
  return Object.entries(later).every(([kind, parser]) => (earlier[kind] ?? parser) === parser);
}
