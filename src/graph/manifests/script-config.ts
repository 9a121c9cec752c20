import type { Project } from "../project.js";

interface Token {
  kind: "string" | "regex" | "word" | "mark";
  /** The text without a string's quotes or a regular expression's slashes. */
  text: string;
  /** The index after this token or, for an opening bracket, after its closing bracket. */
  next: number;
}

/** An expression, as the index of its first token. */
export type Value = number;

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(["'`])((?:\\[\s\S]|(?!\1)[^\\])*)\1?|\/(?<=[:(,=[]\s{0,40}\/)((?:\\.|[^\\/\n])+)\/?|([\w$]+)|\S/g;
const DECLARATION = /^(?:const|let|var)$/;
/** Matches the end of an expression. Keywords are included for code without semicolons. */
const END = /^(?:[,;)\]}]|const|let|var|export|module|function|return)$/;
/** Bounds the work on constants that refer to one another. */
const MAX_PATH_TOKENS = 200;

/**
 * Reads the literals of a config file that is a script. The script is never run, so computed
 * values are only approximated.
 */
export class ScriptConfig {
  readonly #tokens: Token[] = [];
  readonly #constants = new Map<string, Value>();

  constructor(text: string) {
    const open: Token[] = [];
    for (const { 0: whole, 2: string, 3: regex, 4: word } of text.matchAll(TOKEN)) {
      if (/^\/[/*]/.test(whole)) continue;
      const kind = string !== undefined ? "string" : regex ? "regex" : word ? "word" : "mark";
      const token: Token = {
        kind,
        text: string?.replaceAll("\\\\", "\\") ?? regex ?? whole,
        next: this.#tokens.length + 1,
      };
      this.#tokens.push(token);
      if (kind !== "mark") continue;
      const opener = ")]}".includes(whole) ? open.pop() : undefined;
      if (opener) opener.next = token.next;
      else if ("([{".includes(whole)) open.push(token);
      else if (whole === "=" && DECLARATION.test(this.#code(token.next - 3)))
        this.#constants.set(this.#code(token.next - 2), token.next);
    }
  }

  /** Finds the values set under a name at any depth: `name: x`, `name = x`, `name(x)` or `name.set(…)`. */
  valuesOf(name: RegExp): Value[] {
    return this.#tokens.flatMap(({ kind, text }, at) => {
      if (kind === "mark" || !name.test(text)) return [];
      return /^[:=(]$/.test(this.#code(at + 1))
        ? [at + 2]
        : /^[.[]$/.test(this.#code(at + 1))
          ? [at + 1]
          : [];
    });
  }

  /** Lists an object's properties, or those added by `["key"] = x`, `.key = x` and `.set("key", x)`. */
  entriesOf(value: Value): [string, Value][] {
    const entries: [string, Value][] = [];
    const textAt = (at: number): string => this.#tokens[at]?.text ?? "";
    let at = value;
    for (; this.#code(at) === "." && this.#code(at + 1) === "set"; at = this.#after(at + 2))
      entries.push([textAt(at + 3), at + 5]);
    if (this.#code(at) === "[" && this.#code(at + 3) === "=") entries.push([textAt(at + 1), at + 4]);
    if (this.#code(at) === "." && this.#code(at + 2) === "=") entries.push([textAt(at + 1), at + 3]);
    for (const item of this.#itemsIn(value, "{"))
      if (this.#code(item + 1) === ":") entries.push([textAt(item), item + 2]);
    return entries;
  }

  itemsOf(value: Value): Value[] {
    return this.#itemsIn(value, "[");
  }

  /** Returns the source of the value if it is a regular expression. */
  regexOf(value: Value): string | undefined {
    const token = this.#tokens[this.#code(value + 1) === "RegExp" ? value + 3 : value];
    return token?.kind === "regex" || token !== this.#tokens[value] ? token?.text : undefined;
  }

  /** Joins an expression's strings as a path, which is what `resolve`, `join` and `new URL` all do. */
  pathOf(value: Value): string {
    const parts: string[] = [];
    let budget = MAX_PATH_TOKENS;
    const addConstant = (name: string): void => {
      const start = this.#constants.get(name);
      if (start !== undefined && this.#code(start) !== "require") add(start);
    };
    const add = (start: Value): void => {
      const end = this.#endOf(start);
      for (let at = start; at < end && budget-- > 0; at++) {
        const { kind, text } = this.#tokens[at] as Token;
        if (kind === "word" && this.#code(at - 1) !== ".") addConstant(text);
        if (kind !== "string") continue;
        for (const [index, piece] of text.split(/\$\{([^{}]*)\}/).entries())
          if (index % 2 === 0) parts.push(piece);
          else addConstant(piece);
      }
    };
    add(value);
    return parts.filter((part) => part !== "").join("/");
  }

  #itemsIn(value: Value, bracket: string): Value[] {
    const start = this.#constants.get(this.#code(value)) ?? value;
    const items: Value[] = [];
    if (this.#code(start) !== bracket) return items;
    for (let at = start + 1; at < this.#after(start) - 1; at = this.#after(at))
      if (at === start + 1 || this.#code(at - 1) === ",") items.push(at);
    return items;
  }

  #endOf(start: Value): number {
    let end = start;
    while (end < this.#tokens.length && !END.test(this.#code(end))) end = this.#after(end);
    return end;
  }

  #after(at: number): number {
    return this.#tokens[at]?.next ?? at + 1;
  }

  /** Returns the text of a word or a punctuation mark. */
  #code(at: number): string {
    const token = this.#tokens[at];
    return token?.kind === "word" || token?.kind === "mark" ? token.text : "";
  }
}

/** The path must come from `has` or `filesNamed`, which record the dependency. */
export function scriptConfigAt(project: Project, path: string): ScriptConfig {
  return project.memo(`script config ${path}`, () => new ScriptConfig(project.texts([path])[0] ?? ""));
}
