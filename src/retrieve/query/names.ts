import { getOrCreate } from "../../core/collections.js";
import { foldName } from "../../text/terms.js";
import { letterPattern } from "./letter-pattern.js";
import { wordsOf } from "./report.js";

/** A word of the query that may be the name of a symbol. */
export interface Name {
  /** The first spelling in the query. */
  text: string;
  spellings: Set<string>;
  count: number;
  /** Whether the word is written like code: `retryUpload`, `upload()`, `queue.add`, or between backticks. */
  isCode: boolean;
  isInTitle: boolean;
  isInProse: boolean;
  /** The folded names that qualify this one. In `Cart.add`, the owner of `add` is `cart`. */
  owners: Set<string>;
}

const MAX_NAMES = 400;
const COMPOUND = letterPattern(String.raw`_|.[\p{Lu}][\p{Ll}]|[\p{Ll}][\p{Lu}]`);
const MARKED = [/`(\w{1,80})[^`\s]{0,80}`/g, /\b(\w{1,80})\(/g];
/** Matches a capitalised word in the middle of a sentence. */
const CAPITALISED = letterPattern(String.raw`[\p{Ll}],? ([\p{Lu}][\p{Ll}]\w{1,80})`, "g");
const MEMBER = /\b([A-Za-z_]\w{0,80})(?:\(\))?(?:\.|::|#|->)(?=([A-Za-z_]\w{0,80}))/g;

export function namesIn({
  title,
  body,
  prose,
}: Record<"title" | "body" | "prose", string>): Map<string, Name> {
  const text = body.replace(/https?:\/\/\S+/g, " ");
  const words = wordsOf(text);
  const names = new Map<string, Name>();
  for (const word of words) {
    const key = foldName(word);
    if (key === "" || /^\d/.test(key) || (names.size >= MAX_NAMES && !names.has(key))) continue;
    const name = getOrCreate(names, key, () => unmarked(word));
    name.spellings.add(word);
    name.count++;
    name.isCode ||= COMPOUND(word).test(word) || words.length === 1;
  }
  const mark = (word: string | undefined, flag: "isCode" | "isInTitle" | "isInProse"): void => {
    const name = names.get(foldName(word ?? ""));
    if (name) name[flag] = true;
  };
  for (const word of wordsOf(title)) mark(word, "isInTitle");
  for (const word of wordsOf(prose)) mark(word, "isInProse");
  for (const pattern of [...MARKED, CAPITALISED(text)])
    for (const [, word] of text.matchAll(pattern)) mark(word, "isCode");
  for (const [, owner = "", member = ""] of text.matchAll(MEMBER)) {
    mark(member, "isCode");
    if (/^[A-Z]/.test(owner)) mark(owner, "isCode");
    names.get(foldName(member))?.owners.add(foldName(owner));
  }
  return names;
}

function unmarked(text: string): Name {
  const flags = { isCode: false, isInTitle: false, isInProse: false };
  return { text, spellings: new Set(), count: 0, ...flags, owners: new Set() };
}
