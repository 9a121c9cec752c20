import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { baseName, folderOf, joinPath } from "../../core/paths.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Lines } from "../../text/lines.js";
import type { Area } from "./areas.js";
import { isReadable, passagesOf, visibleText } from "./prose.js";
import type { Quotation } from "./table-types.js";

const HEAD_LENGTH = 6000;
/** Where each language documents a package. */
const PACKAGE_COMMENTS = [
  /^(?:\/\/ |\/\*\s{0,4})?((?:Package|Command) \w+ .*(?:\n(?:\/\/ )?\w.*)*)/m,
  /^\/\/! ?(\w.*(?:\n\/\/! ?\S.*)*)/m,
  /^\/\*!\s{0,4}(\w.*(?:\n\w.*)*)/m,
  /^(?:#.*\n|\n)*r?"""\s{0,8}([^"\n]+(?:\n[^"\n]+)*)/,
  /^\/\*\*(?:\n \*)? (\w.*(?:\n \* \w.*)*)/m,
];

/** Finds up to a paragraph on an area's purpose, in its manifest, its package comment or its README. */
export async function purposeOf(
  { folder, owner, isPackage, files }: Area,
  corpus: Corpus,
): Promise<Quotation | undefined> {
  if (isPackage && owner?.purpose) return { text: owner.purpose.slice(0, HEAD_LENGTH), file: owner.manifest };
  const all = await corpus.files();
  const inFolder = (...names: string[]): CorpusFile[] =>
    names.flatMap((name) => findPath(all, joinPath(folder, name)) ?? []);
  const goFiles = files.filter(({ path }) => path.endsWith(".go") && folderOf(path) === folder).slice(0, 3);
  const documented = inFolder(
    "doc.go",
    `${baseName(folder)}.go`,
    "mod.rs",
    "__init__.py",
    "package-info.java",
  );
  for (const file of [
    ...files.filter(({ path }) => isPackage && path === owner?.entries[0] && /\.(py|rs)$/.test(path)),
    ...documented,
    ...goFiles,
  ]) {
    const head = (await corpus.text(file)).slice(0, HEAD_LENGTH);
    const comment = PACKAGE_COMMENTS.map((pattern) => pattern.exec(head)?.[1]).find(
      (text) => text && !/^copyright/i.test(text),
    );
    if (comment)
      return { text: visibleText(comment.replace(/\n(\/\/!?| \*)/g, " ").replace(/\*\/[\s\S]*/, "")), file };
  }
  // The root's README is shown already.
  for (const file of folder === "" ? [] : inFolder("README.md", "readme.md", "README.rst")) {
    const passages = passagesOf(new Lines((await corpus.text(file)).slice(0, HEAD_LENGTH)));
    const first = passages.find((each) => !each.isCode && isReadable(each));
    if (first) return { text: visibleText(first.text.replace(/^> ?/gm, "")), file };
  }
  return undefined;
}
