import type { CorpusFile } from "../../core/files.js";
import { type CodeSymbol, isCallable } from "../../core/outline.js";
import { baseName, extensionOf, folderOf, isFolderFile, subjectNameOf } from "../../core/paths.js";
import { ownPath } from "../../core/team-paths.js";
import { familyOf } from "../../graph/languages/registry.js";
import { lastName } from "../../graph/unit.js";
import type { Occurrence } from "./occurrences.js";

/** A word that other code may use for a symbol or a file. */
export interface Spelling {
  word: string;
  /**
   * The name of the symbol's owner or the file's folder. Files that also contain this word are read first.
   */
  qualifier: string;
  /**
   * Scores how much an occurrence looks like a use, from 1 up. A score of 0 marks an everyday word in prose
   * or a variable, which is counted but not listed. A negative score means that it is not the name at all.
   */
  weigh(occurrence: Occurrence, file: CorpusFile): number;
}

/** Whether the word is a compound such as `purgeLeases` or `stg_orders`, which nobody writes by chance. */
export function isCompound(word: string): boolean {
  return /[a-z\d][A-Z]|[A-Z]{2}[a-z]|[A-Za-z\d][_-][A-Za-z]/.test(word);
}

function isQuoted({ before, after }: Occurrence): boolean {
  return /["'`]$/.test(before) && after.startsWith(before.slice(-1));
}

export function spellingsOfSymbol(symbol: CodeSymbol, definer: CorpusFile): Spelling[] {
  const [word, qualifier] = [lastName(symbol.name), lastName(symbol.parent ?? "")];
  const isValue = symbol.kind === "variable" || symbol.kind === "property";
  const weigh = (occurrence: Occurrence, file: CorpusFile): number => {
    const { before, after, setting } = occurrence;
    if (!isValue && /(?<!>)\$$/.test(before) && /^(php|javascript)$/.test(familyOf(file))) return 0;
    const isAccessed = /(\S\.|->|[:#@&\\])$/.test(before);
    const isCalled = isCallable(symbol.kind) && after.startsWith("(");
    const isCode = isAccessed || isCalled || isQuoted(occurrence);
    if (!isCode && !isCompound(word) && setting === "comment") return 0;
    const isOwned = qualifier !== "" && `${before} ${after}`.toLowerCase().includes(qualifier.toLowerCase());
    // A match in another language scores higher, because most uses within the language are already linked.
    const isForeign = familyOf(file) !== familyOf(definer);
    return 1 + 2 * Number(isCode) + 4 * Number(isOwned) + Number(isForeign && isCompound(word));
  };
  // Templates and mappers write a bean's `getTotal` as `order.total`.
  const [, first, rest] = (familyOf(definer) === "jvm" && /^(?:get|set|is)([A-Z])(\w*)$/.exec(word)) || [];
  const asProperty = ({ before, setting }: Occurrence, { language }: CorpusFile): number =>
    language !== "java" && setting !== "comment" && /(\w\.|[*#$]\{|property=")$/.test(before) ? 2 : -1;
  return [
    { word, qualifier, weigh },
    ...(first ? [{ word: first.toLowerCase() + rest, qualifier, weigh: asProperty }] : []),
  ];
}

/** `_row.html.erb` is also written `row`, and `PriceTag.vue` also `price-tag`. */
export function spellingsOfFile({ path: full }: CorpusFile): Spelling[] {
  const path = ownPath(full);
  const name = baseName(path);
  const stem = subjectNameOf(path) || name;
  const home = isFolderFile(path) ? folderOf(folderOf(path)) : folderOf(path);
  const [qualifier, extension] = [baseName(home), extensionOf(path)];
  const words = new Set([stem, stem.replace(/^_(?=[a-z])/, ""), ...(isFolderFile(path) ? [name] : [])]);
  if (/^\.(vue|svelte|[jt]sx)$/.test(extension))
    words.add(stem.replace(/(?<=[a-z\d])(?=[A-Z])/g, "-").toLowerCase());
  return Array.from(words, (word) => {
    const folder = word === name ? baseName(folderOf(path)) : qualifier;
    const weigh = (occurrence: Occurrence): number => {
      const [, written, separator] = /([\w-]*)(\/|\\+|\.|::)$/.exec(occurrence.before.slice(-80)) ?? [];
      if (written && written.toLowerCase() === folder.toLowerCase()) return 7;
      // A path through another folder names another file, although a URL may start with any folders.
      if (written && separator === "/" && folder !== "" && !isCompound(word)) return 0;
      const rest = word + occurrence.after;
      if (rest.startsWith(name) && !/\w/.test(rest.charAt(name.length))) return 5;
      if (isQuoted(occurrence) || (separator === "/" && occurrence.setting === "string")) return 3;
      return isCompound(word) || (/^[A-Z]/.test(word) && occurrence.setting !== "comment") ? 1 : 0;
    };
    return { word, qualifier: folder, weigh };
  });
}
