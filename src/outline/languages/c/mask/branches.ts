import { type Directive, lex, type Token } from "./lexer.js";
import type { MaskedText } from "./masked-text.js";

/** The code that is left once the conditionals are resolved, without comments. */
interface LiveCode {
  tokens: Token[];
  directives: Directive[];
}

interface Conditional {
  /** The index of the current branch's first token, and the counts at that point. */
  first: number;
  depth: number;
  statements: number;
  /** Whether an earlier branch was only part of a declaration or statement. */
  hasFragment: boolean;
  /** Whether this branch closes a bracket that it did not open. */
  isCut?: true;
}

const DEPTH_CHANGE = new Map(Object.entries({ "{": 1, "(": 1, "}": -1, ")": -1 }));

/**
 * Keeps every branch of an `#if`, so that all definitions are listed. If the branches are fragments, such as
 * two heads for one body, only the first is kept. `#if 0` is treated as a comment.
 */
export function resolveBranches(masked: MaskedText): LiveCode {
  const tokens: Token[] = [];
  const directives: Directive[] = [];
  const open: Conditional[] = [];
  let [depth, statements] = [0, 0];
  let disabled: { start: number; nesting: number } | undefined;

  const endBranch = (branch: Conditional): void => {
    const last = tokens.length > branch.first ? tokens.at(-1)?.text : ";";
    const isEnded = statements > branch.statements || last === ";" || last === "}" || last === ",";
    if (depth === branch.depth && isEnded && !branch.isCut && tokens[branch.first]?.text !== "else") return;
    if (branch.hasFragment) {
      for (const token of tokens.splice(branch.first)) masked.erase(token);
      ({ depth, statements } = branch);
    }
    branch.hasFragment = true;
  };

  for (const item of lex(masked.text)) {
    if (item.kind !== "directive") {
      if (disabled || item.kind === "comment") continue;
      tokens.push(item);
      if (item.kind === "sign") depth += DEPTH_CHANGE.get(item.text) ?? 0;
      const branch = open.at(-1);
      if (branch && depth < branch.depth) branch.isCut = true;
      if (item.text === ";") statements++;
      continue;
    }
    const [opens, continues, closes] = [
      item.name.startsWith("if"),
      item.name.startsWith("el"),
      item.name === "endif",
    ];
    if (disabled) {
      if (disabled.nesting > 0 || !(continues || closes)) {
        disabled.nesting += Number(opens) - Number(closes);
        continue;
      }
      masked.erase({ start: disabled.start, end: item.start });
      disabled = undefined;
    }
    directives.push(item);
    const ended = continues || closes ? open.pop() : undefined;
    if (ended) endBranch(ended);
    if (opens || continues) {
      open.push({ first: tokens.length, depth, statements, hasFragment: ended?.hasFragment ?? false });
      if (isNever(item)) disabled = { start: item.end, nesting: 0 };
    }
  }
  return { tokens, directives };
}

function isNever({ parts }: Directive): boolean {
  return parts[1]?.text === "0" && parts[2]?.kind !== "sign";
}
