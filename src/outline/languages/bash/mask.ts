const ASSIGNMENT = /\w+=(?:"[^"\n]*"|'[^'\n]*'|\([^()\n]*\)|[^\s"'(\\`]){0,200}/.source;
/**
 * Matches `a=1 b=2` on a line of its own, which the parser mistakes for the start of the next line's command.
 */
const ASSIGNMENTS = new RegExp(`^[ \\t]*${ASSIGNMENT}(?: +${ASSIGNMENT}){1,50}$`, "gm");

const RESPELLINGS: readonly (readonly [RegExp, string])[] = [
  // Grouping in a test: `[ \( a -o b \) ]`.
  [/(?<=\s)\\[()](?=\s)/g, "  "],
  // A loop over the arguments: `for file do`.
  [/\b(for \w+) do\b/g, "$1;do"],
  // A variable as the offset of a substring.
  [/(\$\{\w+:)\$(?=\w)/g, "$1 "],
  // A string that starts like arithmetic.
  [/"\(\(/g, '"__'],
];

/** Respells valid code that the parser misreads. */
export function mask(text: string): string {
  const separated = text.replace(ASSIGNMENTS, (line) => line.replace(/(?<=\S) (?= *\w+=)/g, ";"));
  return RESPELLINGS.reduce((masked, [from, to]) => masked.replace(from, to), separated);
}
