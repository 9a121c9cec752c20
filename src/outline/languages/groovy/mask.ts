import { type Disguise, disguise, padded } from "../masks.js";

const DISGUISES: readonly Disguise[] = [
  // A generic method.
  [/(?<=\b(?:def|public|private|protected|static) )<[A-Z][\w ,.?]{0,80}>/g, padded("")],
  [/\bdef(?= +(?:<[^>\n]{1,80}> )?[\w.]+(?:<[^\n(]{1,80}>)? +\w+ ?[(=])/g, padded("")],
  // A variable that is named like a keyword.
  [/\bvar\b(?! +[a-z]\w* *[=\n])/g, () => "va_"],
  // A variable with a modifier and no type, and a final local variable.
  [/\b(?:final|private|protected|public|static)(?= \w+ ?=)/g, asType],
  [/\bfinal(?= def )/g, padded("")],
  [/(?<=\w)<>/g, padded("")],
  // A computed key.
  [/(?<=[[,] ?)\([\w.]{1,80}\)(?=:)/g, (key) => ` ${key.slice(1, -1)} `],
];

/** Hides the most common kinds of valid code that the grammar rejects. */
export function mask(text: string): string {
  return disguise(text, DISGUISES);
}

function asType(modifier: string): string {
  return modifier.toUpperCase();
}
