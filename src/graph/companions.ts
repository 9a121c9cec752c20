import { roleOf } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import { filesIn } from "../core/lists.js";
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

/** The tests and documents that belong to a file by their names. */
export class Companions {
  /** `files` are sorted by path. `withSubject` finds those of them for which `subjectOf` gives a subject. */
  constructor(
    private readonly files: readonly CorpusFile[],
    private readonly withSubject: (subject: string) => CorpusFile[],
  ) {}

  /** `cart.test.ts` for `cart.ts`. */
  testsOf(file: CorpusFile): string[] {
    return this.#namedAfter(
      file,
      (each) => roleOf(each.path) === "test" && familyOf(each) === familyOf(file),
    );
  }

  /** `docs/cart.md` for `cart.ts`, and the README of its folder. */
  docsOf(file: CorpusFile): string[] {
    const readmes = filesIn(this.files, folderOf(file.path))
      .map(({ path }) => path)
      .filter((path) => /^readme\b/i.test(baseName(path)));
    return [...new Set([...this.#namedAfter(file, isDocument), ...readmes])].filter(
      (path) => path !== file.path,
    );
  }

  /** Those that are not nearer to another source file of that name. */
  #namedAfter(file: CorpusFile, isWanted: (each: CorpusFile) => boolean): string[] {
    const namesakes = this.withSubject(subjectOf(file.path)).filter(({ path }) => path !== file.path);
    const rivals = namesakes.filter(
      (each) => roleOf(each.path) === "source" && familyOf(each) === familyOf(file),
    );
    const paths = [file, ...rivals].map(({ path }) => path);
    return namesakes
      .filter(isWanted)
      .map(({ path }) => path)
      .filter((path) => closestRivals(path, paths).includes(file.path));
  }
}

/** Test folders often mirror the source's, so the folders just above a file count before the leading ones. */
function closestRivals(path: string, rivals: readonly string[]): string[] {
  const mirrored = rivals.filter((each) => baseName(folderOf(each)) === baseName(folderOf(path)));
  return nearestTo(path, mirrored.length > 0 ? mirrored : rivals);
}

/** What a file and its tests and documents have in common: `cart` for `cart.ts` and `test_cart.py`. */
export function subjectOf(path: string): string {
  const stem = stemOf(path).replace(TEST_AFFIX, "");
  return (STANDS_FOR_FOLDER.test(stem) ? baseName(folderOf(path)) : stem).replace(/[-_]/g, "").toLowerCase();
}
