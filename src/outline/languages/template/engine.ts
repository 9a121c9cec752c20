import type { FileName, Sender } from "../../../core/endpoints.js";
import type { Syntax } from "../../uses/syntax.js";
import type { Word } from "../../uses/words.js";
import type { Element } from "./elements.js";

/** Returns the offset at which the code ends, or -1. */
export type EndFinder = (text: string, start: number) => number;

/** What opens code, as a pattern without groups, and what closes it. */
export type Delimiter = [open: RegExp, close: string | EndFinder];

/** What a template names in a string: another template, or a key that some code handles. */
export type Target = FileName | Omit<Sender, "line">;

/** A global pattern with a `name` group, and a function that turns the name into a target. */
export type Reference = [pattern: RegExp, target: (name: string) => Target | undefined];

/** How one template engine embeds code. */
export interface Engine {
  /** The opening and closing marks of comments. */
  comments: readonly [open: string, close: string][];
  delimiters: readonly Delimiter[];
  /** Recognizes the attributes whose values are code. A regular expression for their names fits this type. */
  attributes?: { test(name: string, element: Element): boolean };
  /**
   * A global pattern for the parts of code that are not mentions: strings, keys and the engine's own words.
   */
  literals: RegExp;
  /** A global pattern whose first group matches code inside a literal. */
  interpolation?: RegExp;
  keywords?: string;
  syntax?: Partial<Syntax>;
  /**
   * Patterns with the flags `dg`, matched from the delimiter or the attribute's name on. The `names` group
   * holds local variables, and the `value` group ends with the name of their type or source. The variables
   * last until the end of their element or block, or else of the text.
   */
  declarations?: readonly RegExp[];
  /** Patterns for the code that opens a block and the code that closes it. */
  blocks?: [open: RegExp, close: RegExp];
  /** Whether a bare name is a variable set by the rendering code. Its type is then guessed from its name. */
  isVariable(word: Word): boolean;
  /** The getter through which a property is read, for engines that look for one. */
  getterOf?(property: string): string;
  /** Whether the application's language declares types, so that a chain of members can be followed. */
  isTyped?: boolean;
  /** The variable that a declaration without `names` declares. */
  model?: string;
  /** A global pattern for component tags, whose first group is the name. */
  tags?: RegExp;
  references?: readonly Reference[];
  /** A sticky pattern for the start of a line that begins a section. */
  sections?: RegExp;
}

/**
 * Few expressions are longer, and the limit keeps a stray bracket from costing a pass over the whole text.
 */
const MAX_CODE = 8000;
const BRACKET_OR_STRING = /[()[\]{}]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

/** Returns the offset of the bracket that closes the one just before `start`, or -1. */
export function closingBracket(text: string, start: number, limit = MAX_CODE): number {
  let depth = 1;
  for (const { 0: found, index } of text.slice(start, start + limit).matchAll(BRACKET_OR_STRING)) {
    if (found.length === 1) depth += "([{".includes(found) ? 1 : -1;
    if (depth === 0) return start + index;
  }
  return -1;
}

/** The source of a pattern for a string in either kind of quotes. */
export const STRING = String.raw`"(?:[^"\\]+|\\[\s\S])*"?|'(?:[^'\\]+|\\[\s\S])*'?`;

/** The source of a pattern for a quoted name without variables, for use in a `Reference`. */
export const QUOTED_NAME = String.raw`["'](?<name>[\w./:@~-]{1,200})["']`;

/** Builds a global pattern from a template literal, which may include other patterns' sources. */
export function pattern(source: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(source, ...parts), "dg");
}

/** Returns `OrderLine` for `order_line`, `order-line` or `@orderLine`. */
export function pascalCase(name: string): string {
  return name.replace(/(?:^[@$]*|[-_]+)(\w)/g, (_, first: string) => first.toUpperCase());
}

export function helper(key: string): Target {
  return { channel: "helper", key };
}

export function routeName(key: string): Target {
  return { channel: "route-name", key };
}
