import { chunkTypeOf, isChunkOfType } from "../../core/chunk-type.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import type { Chunk, ChunkType } from "../../core/outline.js";
import { PARSED_LANGUAGES } from "../../outline/languages.js";
import type { Facet } from "./phase.js";

const MIGRATION =
  /(^|\/)((old_)?migrations?|migrate|alembic\/versions|drizzle|flyway|liquibase)\/|(^|\/)V\d[\d._]*__\w+\.sql$/i;

/** Examples count as source here. `PhaseContext.isEligible` excludes them unless the task is about them. */
export function isSourceOrExample({ path }: Pick<CorpusFile, "path">): boolean {
  return roleOf(path) === "source" || roleOf(path) === "example";
}

/** Excludes settings and data, which can quote code without being code. */
export function isCode(file: CorpusFile): boolean {
  return isSourceOrExample(file) && PARSED_LANGUAGES.includes(file.language);
}

export function isMigration({ path }: Pick<CorpusFile, "path">): boolean {
  return MIGRATION.test(path) && isSourceOrExample({ path });
}

export function ofType(...types: ChunkType[]): (path: string, chunk: Chunk) => boolean {
  return (path, chunk) => isChunkOfType(path, chunk, types);
}

/** Creates a facet for code that resembles the query. List it last, since it accepts almost any chunk. */
export function similar(label: string, ...types: ChunkType[]): Facet {
  return { label, acceptsFile: isSourceOrExample, acceptsChunk: ofType(...types) };
}

export const TESTS: Facet = {
  label: "test",
  acceptsFile: ({ path }) => roleOf(path) !== "doc" && (roleOf(path) === "test" || path.endsWith(".rs")),
  acceptsChunk: (path, chunk) => chunkTypeOf(path, chunk) === "test",
  // Imports are ignored, because they name what a test covers without showing how.
  fit: ({ text }) =>
    /assert|expect|should|require\.|\bt\.(Error|Fatal)/i.test(text.replace(/^(import|from|use) .*/gm, ""))
      ? 1
      : 0.3,
};
