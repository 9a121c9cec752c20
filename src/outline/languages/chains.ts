import type { Captures } from "../captures.js";
import type { Word } from "../uses/words.js";

export function sortWords(words: Word[]): void {
  words.sort((a, b) => a.start - b.start);
}

/**
 * Breaks chains at an index, for languages in which `items[0]` does not have the declared type of `items`.
 */
export function breakAtIndexes(words: readonly Word[], { bindings }: Captures, text: string): void {
  for (const word of words) {
    if (!word.receiver) continue;
    let at = word.start - 1;
    while (".?! \t\n".includes(text[at] ?? "]")) at--;
    if (text[at] === "]") word.receiver = null;
  }
  for (const binding of bindings) if (text[(binding.value?.end ?? 0) - 1] === "]") binding.value = undefined;
}
