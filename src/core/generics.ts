const MAX_LENGTH = 300;
const IN_TYPES = /[\p{L}\p{N}_\s.,:?*[\]()<>]/u;

/**
 * Scans the type arguments in angle brackets at `start`. Returns undefined if the `<` there is an operator.
 */
export function typeArgumentsAt(text: string, start: number): { count: number; end: number } | undefined {
  if (text[start] !== "<") return undefined;
  let [count, depth] = [1, 0];
  for (let at = start; at < start + MAX_LENGTH && IN_TYPES.test(text.charAt(at)); at++) {
    const character = text.charAt(at);
    if ("<([".includes(character)) depth++;
    else if (">)]".includes(character)) depth--;
    else if (character === "," && depth === 1) count++;
    if (depth === 0) return character === ">" ? { count, end: at + 1 } : undefined;
  }
  return undefined;
}
