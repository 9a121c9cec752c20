import { countLeading } from "../../../core/collections.js";
import type { Captures } from "../../captures.js";
import { spanOf } from "../../spans.js";
import type { Word } from "../../uses/words.js";

const RELATION = /^(?:belongsTo(?:Many)?|(?:has|morph)(?:One|Many)(?:Through)?|morphToMany|morphedByMany)$/;
const ARROW = /^\s*\??->$/;

/** Adds the types that PHP idioms imply. It must run before the words of doc comments are added. */
export function addImpliedTypes(words: readonly Word[], captures: Captures, text: string): void {
  for (const [at, word] of words.entries()) {
    const [before, end] = [words[at - 1], word.start + word.name.length];
    if (!before || !text.startsWith("::class", end)) continue;
    const isArgument = before.isCalled && before.start + before.name.length + 1 === word.start;
    // An Eloquent relation stands for its model, and a facade for the class that it forwards to.
    const isRelation =
      isArgument && RELATION.test(before.name) && text.endsWith("return $this->", before.start);
    if (!isRelation && !text.endsWith("return ", word.start)) continue;
    const { definitions } = captures;
    const method =
      definitions[countLeading(definitions, ({ node }) => node.startIndex < word.start) - 1]?.node;
    const own = method?.childForFieldName("name");
    const isFacade = own?.text === "getFacadeAccessor";
    const name = isFacade ? method?.parent?.parent?.childForFieldName("name") : isRelation && own;
    if (name)
      captures.bindings.push({
        role: "local",
        name: spanOf(name),
        type: { start: word.start, end },
        value: undefined,
      });
  }

  // The parentheses of `(new Cart())->add()` break the chain, so it is joined again.
  const wordFrom = (offset: number): Word | undefined =>
    words[countLeading(words, ({ start }) => start < offset)];
  for (const node of captures.named("created")) {
    const [type, member] = [wordFrom(node.startIndex), wordFrom(node.endIndex)];
    if (!type || member?.receiver !== null || !ARROW.test(text.slice(node.endIndex, member.start))) continue;
    [type.member, member.receiver] = [member, type];
  }
}
