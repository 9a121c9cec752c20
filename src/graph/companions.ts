import type { CorpusFile } from "../core/corpus.js";
import { roleOf } from "../core/file-role.js";
import { baseName, folderOf, stemOf } from "../core/paths.js";
import { isDocument } from "./guesses.js";
import { familyOf } from "./languages/registry.js";
import { nearestTo } from "./locations.js";

const TEST_AFFIX = /^tests?_|[._-](tests?|spec|unittest)$|(?<=[a-z\d])(Tests?|Spec|Suite|IT)$/;
const STANDS_FOR_FOLDER = /^(index|mod|lib|main|__init__)$/;

/** Whether a test runner would pick the file up by its name. */
export function isNamedAsTest(path: string): boolean {
  return TEST_AFFIX.test(baseName(path).replace(/(-d)?\.\w+$/, ""));
}

/**
 * The tests and documents that belong to a file by their names: `cart.test.ts` and `docs/cart.md` to
 * `cart.ts`, unless another `cart` is nearer to them. A folder's README belongs to the files in it.
 */
export function companionsOf(
  file: CorpusFile,
  files: readonly CorpusFile[],
): { tests: string[]; docs: string[] } {
  const subject = subjectOf(file.path);
  const namesakes = files.filter(({ path }) => subjectOf(path) === subject && path !== file.path);
  const rivals = [
    file,
    ...namesakes.filter((each) => roleOf(each.path) === "source" && familyOf(each) === familyOf(file)),
  ];
  const isOwn = ({ path }: CorpusFile): boolean =>
    closestRivals(
      path,
      rivals.map((each) => each.path),
    ).includes(file.path);
  const isReadme = ({ path }: CorpusFile): boolean =>
    folderOf(path) === folderOf(file.path) && /^readme\b/i.test(baseName(path));
  const tests = namesakes.filter(
    (each) => roleOf(each.path) === "test" && familyOf(each) === familyOf(file) && isOwn(each),
  );
  const docs = [...namesakes.filter((each) => isDocument(each) && isOwn(each)), ...files.filter(isReadme)];
  return {
    tests: tests.map(({ path }) => path),
    docs: [...new Set(docs.map(({ path }) => path))].filter((path) => path !== file.path),
  };
}

/** Test folders often mirror the source's, so the folders just above a file count before the leading ones. */
function closestRivals(path: string, rivals: readonly string[]): string[] {
  const mirrored = rivals.filter((each) => baseName(folderOf(each)) === baseName(folderOf(path)));
  return nearestTo(path, mirrored.length > 0 ? mirrored : rivals);
}

function subjectOf(path: string): string {
  const stem = stemOf(path).replace(TEST_AFFIX, "");
  return (STANDS_FOR_FOLDER.test(stem) ? baseName(folderOf(path)) : stem).replace(/[-_]/g, "").toLowerCase();
}
