/**
 * Masks replace valid code that the grammars reject with code of the same length and shape that they accept.
 */

/** Matches an attribute's string, and the text before a closing tag. */
const JSX_TEXT = /="[^"\n]*"|='[^'\n]*'|[>}][^<>{}]*(?=<\/)/g;
/** `export type *`, `abstract override`, `static accessor`, `import defer`, and the variance in `<in out T>`. */
const MODIFIERS = [
  /(?<=\bexport )type(?= \*)/g,
  /(?<=\bstatic )accessor(?= [\w#])|(?<=^import )defer(?= \*)/gm,
  /(?<=\babstract )override(?= \w)/g,
  /(?<=^[ \t]{0,40}|[<,] ?|\*\/ )(?:in out|in|out)(?= [A-Z_$][\w$]*(?: extends | ?[,>=]|$))/gm,
];
/** Matches the first letter of an alias that may be a keyword, as in `export { nothing as null }`. */
const ALIAS_START = /(?<= as )(?!default)[a-z](?=[a-z]+\s*[,}])/g;
/** Matches `load<typeof import("a")>()`, which is how mocks are often typed. */
const IMPORT_ARGUMENT = /<(\s*typeof import\([^()\n]*\)\s*)>(?=\()/g;
/** Matches the last character of the indent before a call signature's type parameters. */
const BEFORE_GENERIC_CALL = /[ \t](?=<(?:\n|(?:const )?[A-Z]\w*(?: extends | =|,|>\()))(?<=\n[ \t]{1,80})/g;
/** Matches the end of a complete member, as opposed to an expression or a type that continues. */
const MEMBER_END = /(?:[\])}'"]|(?<!=)>|\b(?!(?:return|new|default|extends|yield|await)$)\w+)$/;
const COMMENT_LINE = /^\s*(?:$|\/[/*]|\*)/;
const TO_FULL_WIDTH = "ａ".charCodeAt(0) - "a".charCodeAt(0);

/** Hides a bare `&` in JSX. If the pattern matches code by mistake, `|` parses there just as well. */
export function maskJsx(text: string): string {
  return text.includes("&") ? text.replace(JSX_TEXT, (found) => found.replaceAll("&", "|")) : text;
}

export function maskTypeScript(text: string): string {
  return MODIFIERS.reduce((rest, pattern) => rest.replace(pattern, (word) => " ".repeat(word.length)), text)
    .replace(IMPORT_ARGUMENT, "($1)")
    .replace(BEFORE_GENERIC_CALL, (space, at: number) => (followsMember(text, at) ? ";" : space));
}

/** Without a semicolon, the grammar reads a call signature's `<` as part of the member above it. */
function followsMember(text: string, offset: number): boolean {
  const above = text.slice(Math.max(0, offset - 4000), offset).split("\n");
  const code = above.findLast((line) => !COMMENT_LINE.test(line)) ?? "";
  return MEMBER_END.test(
    code
      .replace(/ \/\/.*/, "")
      .trimEnd()
      .slice(-80),
  );
}

/** A full-width first letter turns a keyword into a plain name. `unmaskAlias` reverses this. */
export function maskAliases(text: string): string {
  return text.replace(ALIAS_START, (letter) => String.fromCharCode(letter.charCodeAt(0) + TO_FULL_WIDTH));
}

export function unmaskAlias(alias: string): string {
  return alias.replace(/^[ａ-ｚ]/, (letter) => letter.normalize("NFKC"));
}
