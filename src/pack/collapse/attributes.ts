import { indexesWhere } from "../../core/columns.js";
import type { CorpusFile } from "../../core/files.js";
import { baseName, folderOf } from "../../core/paths.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { RuleList } from "../../text/rule-list.js";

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
  const byFolder = new Map<string, Record<Attribute, RuleList>>();
  for (const file of files) {
    const lines: Record<Attribute, string[]> = { generated: [], vendored: [] };
    for (const line of (await corpus.text(file)).split("\n")) {
      const [, quoted, bare, rest = ""] = /^(?:"([^"]+)"|([^\s#!]\S*))\s(.*)/.exec(line.trim()) ?? [];
      for (const setting of rest.split(/\s+/)) {
        const [, sign, attribute, value] = SETTING.exec(setting) ?? [];
        if (attribute)
          lines[attribute as Attribute].push((sign || value === "false" ? "!" : "") + (quoted ?? bare));
      }
    }
    const options = { source: file.path, base: folderOf(file.path), ignoreCase: false, isFile: false };
    byFolder.set(options.base, {
      generated: new RuleList(lines.generated, options),
      vendored: new RuleList(lines.vendored, options),
    });
  }

  // Unlike an ignore rule, an attribute of a folder does not pass to what is in it.
  return (attribute, path) => {
    for (let folder = path; folder !== "" && byFolder.size > 0; ) {
      folder = folderOf(folder);
      const found = byFolder.get(folder)?.[attribute].match(path, false);
      if (found) return !found.negated;
    }
    return undefined;
  };
}
