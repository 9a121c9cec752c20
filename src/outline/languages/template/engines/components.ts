import { closingBracket, type Engine, helper, pattern, STRING } from "../engine.js";

// Template engines whose expressions are JavaScript, or close to it.

const KEY = String.raw`(?<=[{,]\s{0,80})[\w$]+(?=\s*:)`;
const LITERALS = String.raw`${STRING}|\x60[^\x60]*\x60?|\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|${KEY}|\bthis\.`;
/** A variable or a destructuring pattern. */
const NAMES = String.raw`(?<names>[\w$]+|[({[][^=\n]{0,200}?[)}\]])`;
const CHAIN = String.raw`(?<value>[\w$]+(?:(?:\(\))?[?!]?\.[\w$]+){0,20})?`;

const script: Omit<Engine, "delimiters"> = {
  comments: [["<!--", "-->"]],
  literals: pattern`${LITERALS}`,
  interpolation: /\$\{([^{}]+)\}/g,
  keywords:
    "true false null undefined typeof instanceof in of new as void await async if else return let const function",
  isVariable: ({ name }) => name.startsWith("$"),
  isTyped: true,
};

export const vueTemplate: Engine = {
  ...script,
  delimiters: [[/\{\{/, "}}"]],
  attributes: /^(?:[:@#]|v-|ref$|slot-scope$)/,
  declarations: [
    pattern`^v-for\s*=\s*["']\s*${NAMES}\s+(?:in|of)\s+${CHAIN}`,
    pattern`^(?:#|v-slot|slot-scope)[^=]*=(?<names>[\s\S]*)`,
  ],
};

/**
 * Svelte's block tags, such as `{#each}`. A `/` after the brace would otherwise start a
 * comment or a regular expression.
 */
const SVELTE_TAG = String.raw`^[#:/@]\w+|\b(?:then|catch)\b`;

export const svelteTemplate: Engine = {
  ...script,
  delimiters: [
    [/\{/, closingBracket],
    // A directive names a function, or is short for `name={name}`.
    [/\s(?:use|transition|in|out|animate):(?=\w)/, (text, start) => wordEnd(text, start)],
    [/\s(?:bind|class|style):(?=\w+[\s/>])/, (text, start) => wordEnd(text, start)],
  ],
  // `$cart` is the value of the store `cart`.
  literals: pattern`${SVELTE_TAG}|(?<![\w$])\$(?=\w)|${LITERALS}`,
  declarations: [
    pattern`^\{#each\s+${CHAIN}[^\n]{0,200}?\sas\s+(?<names>[^(]*)`,
    pattern`^\{(?:#await\s[^\n]{0,200}?\s|:)(?:then|catch)\s(?<names>[\s\S]*)`,
    pattern`^\{#snippet\s+\w+(?<names>[\s\S]*)`,
    pattern`^\{@const\s+${NAMES}\s*=\s*${CHAIN}`,
    pattern`^let:(?:\w+=)?(?<names>[\s\S]*)`,
  ],
  attributes: /^let:/,
  blocks: [/^#/, /^\//],
};

/** An expression may contain tags, whose names, attributes and text are not code. */
const INNER_MARKUP = String.raw`<\/?[\w.:-]+|[\w:-]+(?==["'{])|(?<![=\s])>[^<>{}]*(?=[<{])`;

export const astroTemplate: Engine = {
  ...script,
  delimiters: [[/\{/, closingBracket]],
  literals: pattern`${INNER_MARKUP}|${LITERALS}`,
  declarations: [pattern`(?:\(|\b)(?<names>[\w$]+|\([^()]{0,200}\))\s*=>`],
};

const PIPE = String.raw`(?<!\|)\|\s{0,80}`;

export const angular: Engine = {
  ...script,
  delimiters: [
    [/\{\{/, "}}"],
    [/@(?:if|else if|for|switch|case|defer) ?\(/, closingBracket],
    [/@let /, ";"],
  ],
  attributes: /^[[(*#]|^let-/,
  literals: pattern`${LITERALS}|${PIPE}\w+|\b(?:track|trackBy|when|then)\b`,
  declarations: [
    pattern`(?:^@for ?\(|\blet\s)\s*(?<names>\w+)\s+of\s+${CHAIN}`,
    pattern`(?:^@let|\blet)\s+(?<names>\w+)\s*=\s*${CHAIN}`,
    pattern`^(?:@if ?\(|\*ngIf=")\s*${CHAIN}(?:\(\))?(?:\s*\|\s*async)?;?\s+as\s+(?<names>\w+)`,
    pattern`\sas\s+(?<names>\w+)(?<!^(?:@if|\*ngIf)[^;]{0,200};?\s+as\s+\w+)`,
    pattern`^let-(?<names>\w+)`,
  ],
  references: [
    [pattern`<(?<name>[a-z][a-z\d]*-[a-z\d-]+)`, helper],
    // A directive's selector is a camel-case attribute, with or without a binding.
    [
      pattern`\s[[*]?(?<name>[a-z]+[A-Z]\w*)\]?(?==["']|\s*\/?>|\s+[\w[(*#-]+[\])]?=)`,
      (name) => helper(`[${name}]`),
    ],
    [pattern`${PIPE}(?<name>[a-z]\w*)`, helper],
  ],
};

function wordEnd(text: string, start: number): number {
  return start + (/^[\w$.]*/.exec(text.slice(start, start + 200))?.[0].length ?? 0);
}
