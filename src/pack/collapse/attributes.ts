import ignore, { type Ignore } from "ignore";
import { getOrCreate } from "../../core/collections.js";
import { indexesWhere } from "../../core/columns.js";
import type { Corpus, CorpusFile } from "../../core/corpus.js";
import { baseName, folderOf } from "../../core/paths.js";

export type Attribute = "generated" | "vendored";

/** True where the attribute is set, false where it is turned off, and undefined where no line speaks. */
export type AttributeLookup = (attribute: Attribute, path: string) => boolean | undefined;

const SETTING = /^([-!]?)linguist-(generated|vendored)(?:=(\w+))?$/;

export function attributeFilesAmong(files: readonly CorpusFile[]): CorpusFile[] {
  const isOne = (path: string): boolean => baseName(path) === ".gitattributes";
  return indexesWhere(files, "attribute files", isOne).map((index) => files[index] as CorpusFile);
}

/** What these `.gitattributes` files say. The nearest file that has a matching line decides, by its last. */
export async function readAttributes(corpus: Corpus, files: readonly CorpusFile[]): Promise<AttributeLookup> {
  const matchers = { generated: new Map<string, Ignore>(), vendored: new Map<string, Ignore>() };
  for (const file of files) {
    for (const line of (await corpus.text(file)).split("\n")) {
      const [, quoted, bare, rest = ""] = /^(?:"([^"]+)"|([^\s#!]\S*))\s(.*)/.exec(line.trim()) ?? [];
      for (const setting of rest.split(/\s+/)) {
        const [, sign, attribute, value] = SETTING.exec(setting) ?? [];
        if (!attribute) continue;
        const matcher = getOrCreate(matchers[attribute as Attribute], folderOf(file.path), () =>
          ignore({ ignoreCase: false, allowRelativePaths: true }),
        );
        matcher.add((sign || value === "false" ? "!" : "") + (quoted ?? bare));
      }
    }
  }
  // Unlike an ignore rule, an attribute of a folder does not pass to what is in it.
  for (const matcher of [...matchers.generated.values(), ...matchers.vendored.values()]) matcher.add("!*/");

  return (attribute, path) => {
    const byFolder = matchers[attribute];
    for (let folder = path; folder !== "" && byFolder.size > 0; ) {
      folder = folderOf(folder);
      const found = byFolder.get(folder)?.test(folder === "" ? path : path.slice(folder.length + 1));
      if (found?.ignored || found?.unignored) return found.ignored;
    }
    return undefined;
  };
}
