import { FILE_ROLES } from "../core/file-role.js";
import type { FileId } from "../core/files.js";
import type { FileTable } from "../snapshot/file-table.js";
import { hasGeneratedName } from "../text/generated.js";

const VENDORED = FILE_ROLES.indexOf("vendored");
const MINIFIED_NAME = /[.-](?:min|bundle)\.[cm]?(?:js|css)$/;

/**
 * Moves to the end the files whose paths mark them as vendored, generated or minified. Answers seldom need those, and
 * whatever is indexed early saves a first answer from parsing it.
 */
export function ownCodeFirst(table: FileTable, ids: readonly FileId[]): FileId[] {
  const [own, rest]: [FileId[], FileId[]] = [[], []];
  for (const id of ids) {
    const { path } = table.at(id);
    const isLast = table.roles[id] === VENDORED || hasGeneratedName(path) || MINIFIED_NAME.test(path);
    (isLast ? rest : own).push(id);
  }
  return own.concat(rest);
}
