import { getOrCreate } from "../core/collections.js";
import { type FileRole, roleOf } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import { filesIn } from "../core/lists.js";
import { baseName, extensionOf, folderOf, stemOf } from "../core/paths.js";
import { grammarOf } from "../outline/languages.js";
import { isDocument } from "./guesses.js";
import { familyOf } from "./languages/registry.js";
import { Namesakes } from "./namesakes.js";

const TEST_AFFIX =
  /^(tests?[_-]|tst_)|[._-](tests?|spec|unittest|cy|e2e|SUITE)$|(?<=[a-z\d])(Integration|Unit|Functional)?(Tests?|Specs?|Suite|IT|ITCase|Cest)$/;
const STANDS_FOR_FOLDER = /^(index|mod|lib|main|__init__|tests)$/;
/** The only test names that each language's runners look for, by extension. */
const RUNNERS_NAMES: Readonly<Record<string, RegExp>> = {
  ".go": /_test$/,
  ".py": /^tests?_|^tests$|_tests?$/,
  ".rb": /^test_|_(test|spec)$/,
  ".php": /.(Test|Spec|Cest)$|\.test$/,
  ".exs": /_test$/,
  ".dart": /_test$/,
};
/** Runners load these files, but they hold no tests. */
const SUPPORT_FILE = /^(tests?[_-]?(helpers?|setup|case)|(setup|Abstract\w*|Base)Tests?)$/i;
const SUPPORT_PATH =
  /(^|\/|[._-])_*(fixtures?|support|helpers?|stubs|mocks?|snapshots|test[_-]?data|factories|utils?|setup|config|resources)_*[/.]/i;

function nameOf(path: string): string {
  return baseName(path).replace(/(-d)?\.\w+$/, "");
}

/** Whether a test runner would pick the file up by its name. */
export function isNamedAsTest(path: string): boolean {
  const [name, extension] = [nameOf(path), extensionOf(path)];
  if (/^\.(feature|bats|t|phpt)$/.test(extension) || path.endsWith(".t.sol")) return true;
  return (RUNNERS_NAMES[extension] ?? TEST_AFFIX).test(name) && !SUPPORT_FILE.test(name);
}

/**
 * Whether a file with any name may hold tests for a runner that takes a whole folder,
 * as Mocha, Cargo and xUnit do.
 */
export function mayHoldTests(file: CorpusFile): boolean {
  const { path } = file;
  if (extensionOf(path) in RUNNERS_NAMES || isDocument(file) || grammarOf(path, file.language) === undefined)
    return false;
  return !SUPPORT_PATH.test(path) && !SUPPORT_FILE.test(nameOf(path));
}

/** Finds the tests and documents that belong to a file, judging by their names. */
export class Companions {
  readonly #namesakes = new Map<string, Namesakes>();

  /**
   * `files` must be sorted by path. `withSubject` returns the files for which `subjectOf` gives that subject.
   */
  constructor(
    private readonly files: readonly CorpusFile[],
    private readonly withSubject: (subject: string) => CorpusFile[],
  ) {}

  /** Finds tests such as `cart.test.ts` for `cart.ts`. */
  testsOf(file: CorpusFile): string[] {
    return this.#namedAfter(file, "test");
  }

  /** Finds documents such as `docs/cart.md` for `cart.ts`, and the README of its folder. */
  docsOf(file: CorpusFile): string[] {
    const readmes = filesIn(this.files, folderOf(file.path))
      .map(({ path }) => path)
      .filter((path) => /^readme\b/i.test(baseName(path)));
    return [...new Set([...this.#namedAfter(file, "document"), ...readmes])].filter(
      (path) => path !== file.path,
    );
  }

  /** Finds the companions that are not nearer to another source file of the same name. */
  #namedAfter(file: CorpusFile, kind: "test" | "document"): string[] {
    const [subject, family] = [subjectOf(file.path), familyOf(file)];
    const namesakes = getOrCreate(this.#namesakes, `${kind} ${family} ${subject}`, () => {
      const all = this.withSubject(subject);
      const withRole = (role: FileRole): CorpusFile[] =>
        all.filter((each) => roleOf(each.path) === role && familyOf(each) === family);
      return new Namesakes(withRole("source"), kind === "test" ? withRole("test") : all.filter(isDocument));
    });
    return namesakes.companionsOf(file.path);
  }
}

/**
 * Returns the name that a file shares with its tests and documents: `cart` for `cart.ts` and `test_cart.py`.
 */
export function subjectOf(path: string): string {
  const stem = stemOf(path).replace(TEST_AFFIX, "");
  return (STANDS_FOR_FOLDER.test(stem) ? baseName(folderOf(path)) : stem).replace(/[-_]/g, "").toLowerCase();
}
