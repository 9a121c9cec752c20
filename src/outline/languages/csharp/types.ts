import { typeArgumentsAt } from "../../../core/generics.js";
import type { Captures } from "../../captures.js";
import { coverageOf, spanOf } from "../../spans.js";
import type { Word } from "../../uses/words.js";
import { breakAtIndexes } from "../chains.js";

/**
 * Marks the words that must be types by giving them an arity, since `Address Address { get; }` and `Result`
 * beside `Result<T>` are common in C#. An attribute's name gets the `Attribute` suffix of its class.
 */
export function markTypes(words: Word[], captures: Captures, text: string): void {
  const attributes = captures.named("attribute").map(spanOf);
  const attributeEnds = new Set(attributes.map(({ end }) => end));
  const isInType = coverageOf([
    ...attributes,
    ...captures.bindings.flatMap(({ type }) => type ?? []),
    ...["call", "extends", "implements"].flatMap((name) => captures.named(name).map(spanOf)),
  ]);
  let argumentsEnd = 0;
  breakAtIndexes(words, captures, text);
  for (const word of words) {
    const end = word.start + word.name.length;
    const list = typeArgumentsAt(text, end);
    if (list || word.start < argumentsEnd || isInType(word.start)) word.arity = list?.count ?? 0;
    argumentsEnd = Math.max(argumentsEnd, list?.end ?? 0);
    if (attributeEnds.has(list?.end ?? end) && !word.name.endsWith("Attribute")) word.name += "Attribute";
  }
}
