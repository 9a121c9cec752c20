import { snakeCase } from "../../core/naming.js";

/** Converts `LineItem` to `line_item`, and `Admin.User` to `admin/user`. */
export function underscore(name: string): string {
  return snakeCase(name).replace(/\.|::/g, "/");
}

/** Only the regular plurals are known. */
export function plural(word: string): string {
  if (/[^aeiou]y$/.test(word)) return `${word.slice(0, -1)}ies`;
  if (/(?:ss|us|x|ch|sh)$/.test(word)) return `${word}es`;
  return word.endsWith("s") ? word : `${word}s`;
}

export function singular(word: string): string {
  return word.replace(/ies$/, "y").replace(/(ss|us|x|ch|sh)es$|(?<![su])s$/, "$1");
}
