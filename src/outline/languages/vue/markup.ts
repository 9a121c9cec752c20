import { matchEnd, type Span } from "../../spans.js";

export interface Script extends Span {
  /** The offset of the opening tag. The span covers only the text between the tags. */
  tagStart: number;
  lang: string | undefined;
  src: string | undefined;
}

export interface Markup {
  scripts: Script[];
  /** The offset of each outermost script, template and style. */
  blocks: number[];
  /** The contents of every script and style. */
  raw: Span[];
  /** The opening tags outside scripts, styles and comments. */
  tags: { name: string; start: number }[];
  /** The offset of a tag, comment, script or style that is never closed. */
  unclosed?: number;
}

const TAG = /<!--|<(\/?)([A-Za-z][\w.:-]*)/g;
const REST_OF_TAG = /[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>/y;
const ATTRIBUTE = /([^\s="'>]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?/g;
/** A script inside these elements belongs to the page, not to the component. */
const WRAPPERS = ["template", "svelte:head"];
const RAW_ENDS = new Map([
  ["script", /<\/script\s*>/g],
  ["style", /<\/style\s*>/g],
]);

/**
 * Finds the blocks of a single-file component. Other tags are not read to their ends,
 * since their attributes hold code.
 */
export function readMarkup(text: string): Markup {
  const markup: Markup = { scripts: [], blocks: [], raw: [], tags: [] };
  let depth = 0;
  TAG.lastIndex = 0;
  for (let match = TAG.exec(text); match; match = TAG.exec(text)) {
    const { 1: slash, 2: name, index: tagStart } = match;
    if (name === undefined) {
      TAG.lastIndex = text.indexOf("-->", tagStart + 2) + 1;
      if (TAG.lastIndex === 0) return { ...markup, unclosed: tagStart };
      continue;
    }
    const rawEnd = RAW_ENDS.get(name);
    // In Svelte's markup, a tag can also appear inside a string.
    if (/["'`]/.test(text[tagStart - 1] ?? "") && rawEnd) continue;
    if (slash) {
      if (WRAPPERS.includes(name)) depth = Math.max(0, depth - 1);
    } else if (!rawEnd && !WRAPPERS.includes(name)) {
      markup.tags.push({ name, start: tagStart });
    } else {
      const start = matchEnd(REST_OF_TAG, text, TAG.lastIndex);
      if (start < 0) return { ...markup, unclosed: tagStart };
      const attributes = attributesOf(text.slice(TAG.lastIndex, start));
      const isEmpty = text[start - 2] === "/";
      const after = rawEnd && !isEmpty ? matchEnd(rawEnd, text, start) : start;
      if (depth === 0) markup.blocks.push(tagStart);
      const end = after < 0 ? text.length : Math.max(start, text.lastIndexOf("<", after - 1));
      if (rawEnd) markup.raw.push({ start, end });
      if (depth === 0 && name === "script") {
        markup.scripts.push({
          tagStart,
          start,
          end,
          lang: attributes.get("lang"),
          src: attributes.get("src"),
        });
      }
      if (after < 0) return { ...markup, unclosed: tagStart };
      if (!rawEnd && !isEmpty) depth++;
      TAG.lastIndex = after;
    }
  }
  return markup;
}

function attributesOf(source: string): Map<string | undefined, string | undefined> {
  return new Map(
    Array.from(source.matchAll(ATTRIBUTE), ([, name, double, single, bare]) => [
      name,
      double ?? single ?? bare,
    ]),
  );
}
