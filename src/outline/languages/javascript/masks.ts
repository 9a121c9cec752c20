/** Valid code that the grammars reject, changed into code of the same length and shape that they accept. */

/** An attribute's string, and the text before a closing tag. */
const JSX_TEXT = /="[^"\n]*"|='[^'\n]*'|[>}][^<>{}]*(?=<\/)/g;
/** `export type *`, `abstract override`, and the variance in `<in out T>`. */
const MODIFIERS = [
  /(?<=\bexport )type(?= \*)/g,
  /(?<=\babstract )override(?= \w)/g,
  /(?<=^[ \t]{0,40}|[<,] ?|\*\/ )(?:in out|in|out)(?= [A-Z_$][\w$]*(?: extends | ?[,>=]|$))/gm,
];
/** The start of a name that may be a keyword, as in `export { nothing as null }`. */
const ALIAS_START = /(?<= as )(?!default)[a-z](?=[a-z]+\s*[,}])/g;
const TO_FULL_WIDTH = "ａ".charCodeAt(0) - "a".charCodeAt(0);

/** A bare `&` in JSX. Should the pattern match code after all, `|` parses there just as well. */
export function maskJsx(text: string): string {
  return text.includes("&") ? text.replace(JSX_TEXT, (found) => found.replaceAll("&", "|")) : text;
}

export function maskTypeScript(text: string): string {
  return MODIFIERS.reduce((rest, pattern) => rest.replace(pattern, (word) => " ".repeat(word.length)), text);
}

/** A full-width first letter makes a keyword a plain name, and `unmaskAlias` brings it back. */
export function maskAliases(text: string): string {
  return text.replace(ALIAS_START, (letter) => String.fromCharCode(letter.charCodeAt(0) + TO_FULL_WIDTH));
}

export function unmaskAlias(alias: string): string {
  return alias.replace(/^[ａ-ｚ]/, (letter) => letter.normalize("NFKC"));
}
