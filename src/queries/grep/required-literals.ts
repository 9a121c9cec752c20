import type { Class, Hir } from "rregex";

/** A line can match only if it holds, ignoring case, all the literals of one of these lists. */
export type RequiredLiterals = string[][];

/** Each alternative is one lookup in the index. */
const MAX_ALTERNATIVES = 16;

/**
 * Extracts the required literals from the engine's own syntax tree, so that both
 * agree on what the pattern means.
 */
export function requiredLiterals(node: Hir): RequiredLiterals {
  const text = fixedText(node);
  if (text !== undefined) return [[text]];
  const { kind } = node;
  switch (kind["@variant"]) {
    case "Capture":
      return requiredLiterals(kind["@values"][0].sub);
    case "Repetition":
      return kind["@values"][0].min > 0 ? requiredLiterals(kind["@values"][0].sub) : [[]];
    case "Concat":
      return requiredBySequence(kind["@values"][0]);
    case "Alternation": {
      const alternatives = kind["@values"][0].flatMap(requiredLiterals);
      return alternatives.length <= MAX_ALTERNATIVES ? alternatives : [[]];
    }
    default:
      return [[]];
  }
}

/** Whether the pattern contains a literal `\n`, which no line can match. */
export function containsNewline({ kind }: Hir): boolean {
  switch (kind["@variant"]) {
    case "Literal":
      return kind["@values"][0]["@values"][0].includes(0x0a);
    case "Capture":
    case "Repetition":
      return containsNewline(kind["@values"][0].sub);
    case "Concat":
    case "Alternation":
      return kind["@values"][0].some(containsNewline);
    default:
      return false;
  }
}

function requiredBySequence(nodes: readonly Hir[]): RequiredLiterals {
  const runs: string[] = [];
  let run = "";
  let required: RequiredLiterals = [[]];
  for (const node of nodes) {
    const text = fixedText(node);
    if (text !== undefined) {
      run += text;
      continue;
    }
    runs.push(run);
    run = "";
    const choices = requiredLiterals(node);
    // Dropping a requirement is safe, because it only lets more files through.
    if (required.length * choices.length <= MAX_ALTERNATIVES)
      required = required.flatMap((earlier) => choices.map((choice) => [...earlier, ...choice]));
  }
  return required.map((literals) => [...runs, run, ...literals].filter((literal) => literal !== ""));
}

/** Returns the only text that the node can match, ignoring case, or undefined if there are several. */
function fixedText({ kind }: Hir): string | undefined {
  switch (kind["@variant"]) {
    case "Empty":
    case "Look":
      return "";
    case "Literal":
      return Buffer.from(kind["@values"][0]["@values"][0]).toString();
    case "Class":
      return letterOf(kind["@values"][0]);
    case "Capture":
      return fixedText(kind["@values"][0].sub);
    case "Concat": {
      const texts = kind["@values"][0].map(fixedText);
      return texts.includes(undefined) ? undefined : texts.join("");
    }
    default:
      return undefined;
  }
}

/** Under `(?i)` a letter is a class of its forms, such as k, K and the Kelvin sign. */
function letterOf(set: Class): string | undefined {
  if (set["@variant"] !== "Unicode") return undefined;
  const { ranges } = set["@values"][0];
  const letter = ranges[0]?.start ?? "";
  if (!/^[A-Za-z]$/.test(letter)) return undefined;
  const forms = new RegExp(letter, "iu");
  return ranges.every(({ start, end }) => start === end && forms.test(start)) ? letter : undefined;
}
