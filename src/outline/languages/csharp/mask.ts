import { type Disguise, disguise, padded } from "../masks.js";

/** Valid C# that the grammar rejects. */
const DISGUISES: readonly Disguise[] = [
  // An empty collection, as opposed to the brackets of an array type.
  [/\[\](?<=(?:(?:[=,:?]|=>|\breturn) |\(|\n {0,80})\[\])/g, () => "00"],
  // The target of an attribute is a keyword only before a colon.
  [/(?<=\[)(?:field|method|param|property|type|module|assembly)\b(?! ?:)/g, (word) => word.toUpperCase()],
  // The grammar allows only an array after `params`.
  [/\bparams(?= [\w.]+<)/g, padded("scoped")],
];

const DIRECTIVE = /^\s*#\s*(if|elif|else|endif)\b/;

interface Conditional {
  /** The line indexes of the conditional's directives. */
  directives: number[];
  /** Whether the conditional starts where a declaration or a statement could. */
  startsWhole: boolean;
  isWhole: boolean;
  /** How many braces are open at the conditional's start. */
  depth: number;
}

export function mask(text: string): string {
  return disguise(text.includes("#if") ? maskConditionals(text) : text, DISGUISES);
}

/**
 * The grammar accepts `#if` only around whole declarations and statements. For any other `#if`, the parser is
 * shown the first branch as code and the rest as comments.
 */
function maskConditionals(text: string): string {
  const lines = text.split("\n");
  const open: Conditional[] = [];
  /** Maps the first line of each range to hide to its last line. */
  const hidden = new Map<number, number>();
  let isAtBoundary = true;
  let depth = 0;
  for (const [index, line] of lines.entries()) {
    const directive = DIRECTIVE.exec(line)?.[1];
    const current = open.at(-1);
    if (directive === "if") {
      const startsWhole: boolean =
        isAtBoundary && !/^\s*(?:else|catch|finally)\b/.test(lines[index + 1] ?? "");
      open.push({ directives: [index], startsWhole, isWhole: startsWhole, depth });
    } else if (directive && current) {
      current.directives.push(index);
      current.isWhole &&= isAtBoundary && depth === current.depth;
      if (directive !== "endif") [isAtBoundary, depth] = [current.startsWhole, current.depth];
      else if (!open.pop()?.isWhole) hide(current, lines, hidden);
    } else {
      const code = line.replace(/"(?:[^"\\]+|\\.)*"?|'\\?.'|\/\/.*|^\s*[#*].*|\/\*.*/g, "").trim();
      if (code !== "") isAtBoundary = /[;{}]$/.test(code) || /^\[(?:assembly|module):.*\]$/.test(code);
      depth += code.split("{").length - code.split("}").length;
    }
  }
  let hiddenUntil = -1;
  return lines
    .map((line, index) => {
      hiddenUntil = Math.max(hiddenUntil, hidden.get(index) ?? -1);
      return index <= hiddenUntil ? padded(line.length < 2 ? "" : "//")(line) : line;
    })
    .join("\n");
}

function hide({ directives, startsWhole }: Conditional, lines: string[], hidden: Map<number, number>): void {
  const [first = 0, second = 0] = directives;
  hidden.set(second, directives.at(-1) ?? second);
  // A comment before a declaration would become its doc, so this writes an attribute that
  // the query treats as a comment.
  const opensDeclaration = /^\s*(?:\[|(?:public|protected|internal|private)\b)/.test(lines[first + 1] ?? "");
  const line = lines[first] ?? "";
  if (startsWhole && opensDeclaration) lines[first] = `${"[_".padEnd(line.length - 1)}]`;
  else hidden.set(first, first);
}
