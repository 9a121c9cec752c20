import type { CorpusFile } from "../core/files.js";
import { findPath } from "../core/lists.js";
import { Companions, subjectOf } from "../graph/companions.js";
import { lookupNamesOf } from "../graph/dependency-keys.js";
import { Project, type ProjectSource } from "../graph/project.js";
import { BY_NAME, type FileTable } from "./file-table.js";
import { pathPostings } from "./path-index.js";

const BY_SUBJECT = pathPostings("subject", (path) => [subjectOf(path)]);
const BY_FOLDER_AND_NAME = pathPostings("folder and name", (path) => lookupNamesOf(path).slice(1));

/** A cache by scope. Each `Companions` caches its own lookups. */
const companions = new WeakMap<readonly CorpusFile[], Companions>();

/** Presents a table's files to the linker. */
export function projectOf(table: FileTable, source: Omit<ProjectSource, "files" | "filesNamed">): Project {
  const filesNamed = (name: string): CorpusFile[] =>
    table.find(name.includes("/") ? BY_FOLDER_AND_NAME : BY_NAME, name);
  return new Project({ ...source, files: table.files, filesNamed });
}

/** Returns a finder of tests and documents in `scope`, which must be a subset of the table's files, in order. */
export function companionsIn(table: FileTable, scope: readonly CorpusFile[] = table.files): Companions {
  const known =
    companions.get(scope) ??
    new Companions(scope, (subject) =>
      table.find(BY_SUBJECT, subject).filter(({ path }) => findPath(scope, path)),
    );
  companions.set(scope, known);
  return known;
}
