import { isVendored } from "../../core/file-role.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { BY_NAME } from "../../snapshot/file-table.js";
import { type PathIndex, pathPostings } from "../../snapshot/path-index.js";
import { hasGeneratedName } from "../../text/generated.js";
import { Attributes } from "./attributes.js";
import { findOldDocs } from "./old-docs.js";

export type CollapseReason = "generated" | "vendored" | "old documentation";

/** The reasons, indexed by their codes. */
export const REASONS: readonly (CollapseReason | undefined)[] = [
  undefined,
  "generated",
  "vendored",
  "old documentation",
];
export const GENERATED = 1;
const [VENDORED, OLD_DOCUMENTATION] = [2, 3];

const NAMED_AS = pathPostings("named as", (path) => [
  ...(isVendored(path) ? ["vendored"] : []),
  ...(hasGeneratedName(path) ? ["generated"] : []),
]);

/** The collapse reasons that follow from paths and `.gitattributes` files, without reading any header. */
export interface PathReasons {
  /** For each file id, an index into `REASONS`. */
  codes: Uint8Array;
  attributes: Attributes;
}

/** The result is cached until a path or a `.gitattributes` file changes. */
export async function loadPathReasons(corpus: Corpus): Promise<PathReasons> {
  const table = await corpus.table();
  const files = table.find(BY_NAME, ".gitattributes");
  const key = `collapse ${files.map(({ hash }) => hash).join()}`;
  const memo = table.paths.memo<{ value?: PathReasons }>(key, () => ({}));
  if (memo.value) return memo.value;
  const attributes = new Attributes();
  for (const file of files) attributes.add(file.path, await corpus.text(file));
  memo.value = { codes: codesOf(table.paths, attributes), attributes };
  return memo.value;
}

function codesOf(index: PathIndex, attributes: Attributes): Uint8Array {
  const codes = new Uint8Array(index.paths.length);
  for (const id of findOldDocs(index)) codes[id] = OLD_DOCUMENTATION;
  const fallback = codes.slice();
  for (const id of index.filesWith(NAMED_AS, "generated")) codes[id] = GENERATED;
  for (const id of index.filesWith(NAMED_AS, "vendored")) codes[id] = VENDORED;
  for (const id of attributes.candidatesAmong(index.paths)) {
    const path = index.paths[id] as string;
    if (attributes.get("vendored", path) ?? codes[id] === VENDORED) codes[id] = VENDORED;
    else if (attributes.get("generated", path) ?? hasGeneratedName(path)) codes[id] = GENERATED;
    else codes[id] = fallback[id] as number;
  }
  return codes;
}
