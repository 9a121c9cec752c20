import { getOrCreate } from "../core/collections.js";
import type { FileFinder } from "./file-finder.js";

const MAX_SEARCHED = 200_000;
const WORD = /[\p{L}\p{N}_@$+~%./\\:[\]-]+/gu;
/** Matches a line number after a file's name: `:12`, `#L12`, `(12,` or `", line 12`. */
const LINE = /^(?::|#L|\(|["`]?,? (?:on |at )?line )(\d{1,7})/;
/** A link to a file has its repository and a revision before the path. */
const LINK = /^https?:\/\/.*?\/(?:blob|blame|raw)\/[^/]+\//;
const NAME =
  /^(.*?(?:[^/.]\.[A-Za-z][A-Za-z\d]{0,9}|(?:^|\/)(?:Docker|Make)file|(?:^|\/)\.[a-z][\w-]+))(?=:|[.\]-]*$)/;

/** Finds the workspace's files that a text names, in order, with the lines that it gives for each. */
export function mentionedFiles(text: string, finder: FileFinder): Map<string, number[]> {
  const [files, found] = [new Map<string, number[]>(), new Map<string, string | undefined>()];
  for (const { 0: word, index } of text.slice(0, MAX_SEARCHED).matchAll(WORD)) {
    const name = word.length > 500 ? undefined : NAME.exec(word)?.[1];
    if (!name || (/^https?:/.test(name) && !LINK.test(name))) continue;
    const written = LINK.test(name)
      ? `file:///${name.replace(LINK, "")}`
      : name.replace(/^\[(?![^/]*\])|^@(?!.*\/)/, "");
    const path = getOrCreate(found, written, () => finder.find(written));
    const line = LINE.exec(text.slice(index + name.length, index + name.length + 30))?.[1];
    if (path !== undefined) getOrCreate(files, path, () => []).push(...(line ? [Number(line)] : []));
  }
  return files;
}
