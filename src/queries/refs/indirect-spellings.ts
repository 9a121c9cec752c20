import type { CorpusFile } from "../../core/files.js";
import { lowerFirst, pascalCase, snakeCase } from "../../core/naming.js";
import type { CodeSymbol } from "../../core/outline.js";
import { baseName, folderOf, subjectNameOf } from "../../core/paths.js";
import { ownPath } from "../../core/team-paths.js";
import { familyOf } from "../../graph/languages/registry.js";
import { lastName } from "../../graph/unit.js";
import type { Occurrence } from "./occurrences.js";
import type { Spelling } from "./spellings.js";

// Finds the ways in which code can refer to a name indirectly: in another letter case, or in
// a string with variable parts.

const MIN_PART = 3;
/** Each wildcard multiplies the cost of a match. */
const MAX_WILDCARDS = 3;
const BOUNDARY = /(?<=[A-Za-z\d])[_-](?=[A-Za-z\d])|(?<=[a-z\d])(?=[A-Z])/g;
const PLACEHOLDER = /[$#]?\{+[^{}]*\}+|\\\([^()]*\)|%(?:\(\w+\))?[sdv]|\$\w+/g;
/**
 * These match the start and the end of a string literal. Each captures an adjacent concatenation operator.
 */
const OPENING = /([+.~] ?)?["'`]([^"'`]*)$/;
const CLOSING = /^([^"'`]*)["'`]( ?(?:[+~]|\.[ $.]|<>))?/;

export function indirectSpellingsOfSymbol(symbol: CodeSymbol, definer: CorpusFile): Spelling[] {
  const [name, qualifier] = [lastName(symbol.name), lastName(symbol.parent ?? "")];
  const isForeign = (file: CorpusFile): boolean => familyOf(file) !== familyOf(definer);
  const inOtherCase: Spelling["weigh"] = ({ setting }, file) =>
    setting === "string" || (setting === "code" && isForeign(file)) ? 1 : -1;
  const asPart = (word: string): Spelling => ({
    word,
    qualifier,
    weigh: (occurrence, file) => (!isForeign(file) && mayBuild(word, occurrence, [name]) ? 1 : -1),
  });
  return [
    ...otherCases(name).map((word) => ({ word, qualifier, weigh: inOtherCase })),
    ...partsOf(name).map(asPart),
  ];
}

export function indirectSpellingsOfFile({ path: full }: CorpusFile): Spelling[] {
  const path = ownPath(full);
  const [stem, qualifier] = [subjectNameOf(path), baseName(folderOf(path))];
  const ends = path.split("/").map((_, at, segments) => segments.slice(at).join("/"));
  const names = ends.flatMap((end) => [end, end.replace(/\.[^/]*$/, "")]);
  const inOtherCase: Spelling["weigh"] = ({ setting }) => (setting === "comment" ? -1 : 1);
  const asPart = (word: string): Spelling => ({
    word,
    qualifier,
    weigh: (occurrence) => (mayBuild(word, occurrence, names) ? 1 : -1),
  });
  // Stimulus refers to `copy_link_controller.js` as `copy-link`.
  const cases = otherCases(stem.replace(/[_-]controller$/, "")).filter((word) => word !== stem);
  return [
    ...cases.map((word) => ({ word, qualifier, weigh: inOtherCase })),
    ...[...partsOf(stem), ...(qualifier.length >= MIN_PART ? [qualifier] : [])].map(asPart),
  ];
}

/** Returns `due_date`, `due-date` and `dueDate` for `DueDate`. A name of one word has no variants. */
function otherCases(name: string): string[] {
  const snake = snakeCase(name.replaceAll("-", "_")).replace(/^_+/, "");
  const cases = snake.includes("_") ? [snake, snake.replaceAll("_", "-"), lowerFirst(pascalCase(snake))] : [];
  return cases.filter((each) => each !== name);
}

/** Returns a name's prefixes and suffixes, such as `on_` and `_paid` for `on_paid`. */
function partsOf(name: string): string[] {
  return [...name.matchAll(BOUNDARY)]
    .flatMap(({ 0: separator, index }) => [name.slice(0, index + separator.length), name.slice(index)])
    .filter((part) => part.length >= MIN_PART);
}

/** Whether the string around a word has variable parts that could turn it into one of these names. */
function mayBuild(word: string, { before, after, setting }: Occurrence, names: readonly string[]): boolean {
  if (setting === "comment") return false;
  // C's preprocessor pastes tokens with this operator.
  if (/^ ?##/.test(after)) return names.some((name) => name.startsWith(word));
  if (/## ?$/.test(before)) return names.some((name) => name.endsWith(word));
  const [opening, closing] = [OPENING.exec(before), CLOSING.exec(after)];
  if (!opening || !closing) return false;
  const text = `${opening[1] ? "\0" : ""}${opening[2]}${word}${closing[1]}${closing[2] ? "\0" : ""}`;
  const pieces = text
    .replace(/^[.~@/]*[.~@]\//, "")
    .replace(PLACEHOLDER, "\0")
    .split(/\0+/);
  if (pieces.length === 1 || pieces.length > MAX_WILDCARDS + 1 || !pieces.join(" ").includes(word))
    return false;
  // A module's or a view's name has dots where its path has slashes.
  const sources = pieces.map((piece) =>
    piece.replace(/\W/g, (mark) => (mark === "." ? "[./]" : `\\${mark}`)),
  );
  const pattern = new RegExp(`^${sources.join("[^/]+")}$`);
  return names.some((name) => pattern.test(name));
}
