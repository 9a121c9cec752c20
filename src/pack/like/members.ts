import type { LineRange } from "../../core/outline.js";
import { overlaps } from "../../core/ranges.js";
import { isNamedAsTest } from "../../graph/companions.js";
import { KeyWords } from "../../retrieve/query/key-words.js";
import { parseQuery } from "../../retrieve/query/query.js";
import type { PackFile } from "../plan/pack-file.js";
import { type Layer, layerOf } from "./layers.js";
import { namingLines } from "./naming-lines.js";
import type { Origin } from "./origin.js";

/** A file's role in a feature. */
export interface Member {
  packFile: PackFile;
  layer: Layer;
  /** The feature's lines, best first. A file that belongs wholly to the feature has one range. */
  ranges: LineRange[];
  /** `own` files serve only this feature. A `registry` is a shared file that a new feature of its kind must edit too. */
  part: "own" | "registry" | "user";
  score: number;
}

/** How a shared file is connected to a feature's own files. */
interface Connections {
  /** Whether a commit that added one of the feature's files also changed this file. */
  isAddedTogether: boolean;
  isUser: boolean;
  /** False if the feature has no files of its own and is defined entirely in shared files. */
  hasOwn: boolean;
  /** The lines on which this file uses the feature's files. */
  linked: readonly number[];
}

/** A file of this size shows the most for its cost. */
const IDEAL_BYTES = 3500;
const CREATES_TABLE = /\bcreate(_table|\s+table|\(|Model|Table)/i;
const ROUTER = /(^|\/)(routes|router|urls)\.\w+$|^routes\/\w+\.php$/;
const REGISTRY =
  /(^|[/._-])(index|mod|__init__|schema|models?|constants|registry|types?|settings|config|nav[a-z]{0,8}|menu|sidebar|messages)(\.\w+){1,2}$|(Types?|Registry|Factory|Module|Nav(Items)?)\.\w+$/;

/**
 * Describes one of a feature's own files. `words` come from the task. Returns undefined for an empty file.
 */
export function ownMember(packFile: PackFile, { name, given }: Origin, words: KeyWords): Member | undefined {
  const { file, lines, outline } = packFile;
  if (lines.text.trim() === "") return undefined;
  const layer = layerOf(file.path, outline.chunks);
  const isTypical = layer === "migration" ? CREATES_TABLE.test(lines.text) : isNamedAsTest(file.path);
  const score =
    3 * Number(given.includes(file)) +
    2 * Number(isTypical) +
    (name?.leads(file.path) ? 0.5 : 0) +
    Math.min(1, words.weigh(file.path) / 4) -
    Math.abs(Math.log(file.size / IDEAL_BYTES)) / 2;
  return { packFile, layer, ranges: [lines.all], part: "own", score };
}

/** Describes a shared file. Returns undefined if none of its code concerns the feature. */
export function sharedMember(
  packFile: PackFile,
  { name, commit }: Origin,
  { isAddedTogether, isUser, hasOwn, linked }: Connections,
): Member | undefined {
  const { path } = packFile.file;
  const { ranges, defines, lists, onlyLists } = namingLines(packFile, name, linked);
  if (commit && ranges.length === 0) ranges.push(...chunkAbout(commit.subject, packFile));
  const chunks = packFile.outline.chunks.filter((chunk) => ranges.some((range) => overlaps(range, chunk)));
  const layer = layerOf(path, chunks);
  // Later migrations only repeat a table's name or a list of choices.
  if (ranges.length === 0 || (layer === "migration" && !isAddedTogether)) return undefined;
  const [isRouter, isKnown] = [ROUTER.test(path), REGISTRY.test(path)];
  const isCentral =
    isRouter || (defines && (!hasOwn || layer === "model" || layer === "routes")) || (onlyLists && isUser);
  const isRegistry =
    commit !== undefined ||
    isCentral ||
    (isKnown ? lists || defines : (onlyLists || defines) && (isAddedTogether || isUser));
  const score = [isAddedTogether, isUser, isKnown || isRouter, onlyLists, defines, isCentral].filter(
    Boolean,
  ).length;
  const part = isRegistry && layer !== "test" && layer !== "migration" ? "registry" : "user";
  return { packFile, layer, ranges, part, score };
}

/**
 * The history stores no line numbers, so the edited chunk is guessed from the words of the commit's subject.
 */
function chunkAbout(subject: string, { outline, lines }: PackFile): LineRange[] {
  const words = KeyWords.of(parseQuery(subject));
  return outline.chunks
    .map(({ startLine, endLine }) => ({ startLine, endLine }))
    .map((range) => ({ range, weight: words.weigh(lines.slice(range)) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 1)
    .map(({ range }) => range);
}
