import type { Reader } from "../../grammar.js";
import { blank } from "../template/code.js";
import { astroTemplate } from "../template/engines/components.js";
import { readComponent, vue } from "../vue/grammar.js";
import { type Markup, readMarkup } from "../vue/markup.js";

export const astro: Reader = {
  ...vue,
  name: "astro",
  language: "astro",
  extensions: [".astro"],
  read: (text, outlineAs) => readComponent(text, outlineAs, astroTemplate, (tag) => tag, markupOf(text)),
};

/** Finds the script between the two fences and the page's own scripts, all of which are TypeScript. */
function markupOf(text: string): Markup {
  const fence = /^\s*---/.exec(text);
  const start = fence?.[0].length ?? 0;
  const length = fence ? text.slice(start).search(/^[ \t]*---[ \t]*$/m) : 0;
  const front = { start, end: length < 0 ? text.length : start + length };
  const markup = readMarkup(blank(text, [front]));
  const scripts = markup.scripts
    .filter(
      ({ tagStart, start }) => !/\btype=["'](?!module|text\/javascript)/.test(text.slice(tagStart, start)),
    )
    .map((script) => ({ ...script, lang: "ts" }));
  if (!fence) return { ...markup, scripts };
  return {
    ...markup,
    scripts: [{ ...front, tagStart: 0, lang: "ts", src: undefined }, ...scripts],
    raw: [front, ...markup.raw],
    blocks: [front.end, ...markup.blocks].filter((offset) => offset < text.length),
    ...(length < 0 && { unclosed: 0 }),
  };
}
