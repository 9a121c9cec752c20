import { type Disguise, disguise, padded } from "../masks.js";

const DISGUISES: readonly Disguise[] = [
  // An argument that starts with a variable or two dashes: `$root\src`, `--force`.
  [/(?<= )\$(?=[\w:]{1,80}[\\/][\w.*$])/g, () => "_"],
  [/(?<= )--(?=[a-z])/gi, () => "__"],
  // An empty script block as an argument or a value.
  [
    /(?<=^[ \t]{0,40}(?!function |filter |class |else|try|catch|finally|begin|process|end)[a-z][\w-]{0,60} [^\n{}()]{0,100})\{\s{0,80}\}/gim,
    asNumber,
  ],
  [/(?<== ?)\{\s{0,80}\}/g, asNumber],
  // A list of bare words.
  [/(?<=^[ \t]{0,40}(?!class )[a-z][\w-]{0,60} [^\n(]{0,200}[a-z\d]),(?= ?[a-z])/gim, () => " "],
  // An attribute on a line of its own, before a statement or a type.
  [
    /^[ \t]{0,40}\[(?:[\w.]*(?:Suppress|Flags)\w*\(.{0,200}\)\]|[\w.]+\(.{0,200}\)\](?=\s{1,80}(?:class|enum)\b))/gim,
    padded(""),
  ],
  // A method that takes a script block without parentheses.
  [/\.(?:Where|ForEach)(?=\{)/gi, padded("|?")],
  // A base class with a namespace.
  [/(?<=^[ \t]{0,40}class \w{1,80} ?:[\w., ]{1,200})\./gim, () => "_"],
];

/** Hides the most common kinds of valid code that the grammar rejects. */
export function mask(text: string): string {
  return disguise(text, DISGUISES);
}

function asNumber(block: string): string {
  return `1${block.slice(1, -1)} `;
}
