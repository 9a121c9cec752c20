import type { Node } from "web-tree-sitter";
import { pascalCase } from "../../../core/naming.js";
import type { Captures } from "../../captures.js";
import { spanOf } from "../../spans.js";
import { type Word, wordAt } from "../../uses/words.js";
import { sortWords } from "../chains.js";

const CLASS_NAME = /\bclass_name(?::| =>) *["':](:*\w[\w:]*)/;
/** With these options, an association's name says nothing of its class. */
const OTHER_CLASS = /\b(?:class_name|polymorphic|source|serializer)(?::| =>)/;

/**
 * A Rails association mentions and returns the class that it is named after, and a
 * scope returns its own class.
 */
export function addModelTypes(words: Word[], captures: Captures): void {
  const typed = [
    ...captures.named("association").map((node) => ({ node, path: classOf(node) })),
    ...captures.named("query").map((node) => ({ node, path: "self" })),
  ];
  for (const { node, path } of typed) {
    const name = spanOf(node);
    // Each word needs its own offset, and the symbol's colon already has that of the declared name.
    const chain = (path?.split(/(?<!^)::/) ?? []).map((part, at) => wordAt(part, name.start + 1 + at));
    if (chain.length === 0 || chain.length >= name.end - name.start) continue;
    for (const [at, word] of chain.entries()) [word.receiver, word.member] = [chain[at - 1], chain[at + 1]];
    words.push(...chain);
    const value = { start: name.start + 1, end: name.end };
    captures.bindings.push({ role: "local", name, type: undefined, value });
  }
  if (typed.length > 0) sortWords(words);
}

function classOf(symbol: Node): string | undefined {
  const call = symbol.parent?.parent?.text ?? "";
  if (OTHER_CLASS.test(call)) return CLASS_NAME.exec(call)?.[1];
  const name = symbol.text.slice(1);
  return pascalCase(/^\w*_many\b/.test(call) ? singular(name) : name);
}

function singular(name: string): string {
  return name.replace(/ies$/, "y").replace(/(?<=ss|sh|ch|x|tus)es$|s$/, "");
}
