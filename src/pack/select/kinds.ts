import { isChunkOfType } from "../../core/chunk-type.js";
import type { ChunkType } from "../../core/outline.js";
import { mergeRanges, overlaps } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import type { Corpus } from "../../snapshot/corpus.js";
import type { NamedFile, Selection } from "./selection.js";

/** Narrows the named files, or all files if none is named, to their chunks of these types. */
export async function narrowToChunks(
  corpus: Corpus,
  selection: Selection,
  types: readonly ChunkType[],
  run: Run,
): Promise<Selection> {
  if (types.length === 0) return selection;
  const reason = `holds chunks of type ${types.join(" or ")}`;
  const mapped = new Set(selection.mapped);
  const pool =
    selection.named.length > 0
      ? selection.named
      : selection.scope
          .filter((file) => !mapped.has(file))
          .map((file): NamedFile => ({ file, literal: false, reason }));
  const outlines = await corpus.outlines(pool.map(({ file }) => file));
  const named = pool.flatMap((each, index): NamedFile[] => {
    const chunks = (outlines[index]?.chunks ?? []).filter(
      (chunk) =>
        isChunkOfType(each.file.path, chunk, types) &&
        (each.parts?.some((part) => overlaps(part, chunk)) ?? true),
    );
    const parts = mergeRanges(chunks.map(({ startLine, endLine }) => ({ startLine, endLine })));
    return parts.length > 0 ? [{ ...each, parts, requests: undefined }] : [];
  });
  if (named.length === 0) run.warn(`No chosen file ${reason}.`);
  const fixed = new Set([...selection.fixed, ...named.map(({ file }) => file)]);
  return { ...selection, isExplicit: true, named, fixed };
}
