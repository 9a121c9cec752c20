import type { CorpusFile } from "../core/files.js";
import { findPath } from "../core/lists.js";
import { Companions, subjectOf } from "../graph/companions.js";
import type { FileTable } from "./file-table.js";
import { pathPostings } from "./path-index.js";

const BY_SUBJECT = pathPostings("subject", (path) => [subjectOf(path)]);

/** Finds tests and documents among `scope`, which is some of the table's files, in its order. */
export function companionsIn(table: FileTable, scope: readonly CorpusFile[] = table.files): Companions {
  return new Companions(scope, (subject) =>
    table.find(BY_SUBJECT, subject).filter(({ path }) => findPath(scope, path)),
  );
}
