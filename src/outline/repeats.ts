import type { Captures } from "./captures.js";
import type { Definition } from "./definitions.js";
import { lastSpanIn, skipSpaceBefore, spanOf } from "./spans.js";

export interface Joined extends Definition {
  /** How many clauses follow the first. */
  furtherClauses?: number;
}

/** Merges repeated assignments of a variable, and the clauses of a function, into one definition each. */
export function joinRepeats(definitions: readonly Definition[], captures: Captures, text: string): Joined[] {
  return joinClauses(firstAssignments(definitions, captures), captures, text);
}

function firstAssignments(definitions: readonly Definition[], captures: Captures): readonly Definition[] {
  const assignments = new Set(captures.named("assignment").map((node) => node.startIndex));
  if (assignments.size === 0) return definitions;
  const seen = new Set<string>();
  return definitions.filter(({ kind, owner = "", name, start }) => {
    const key = `${kind} ${owner} ${name}`;
    const isRepeat = seen.has(key) && assignments.has(start);
    seen.add(key);
    return !isRepeat;
  });
}

function joinClauses(definitions: readonly Definition[], captures: Captures, text: string): Joined[] {
  const heads = captures.named("clause").map((node) => ({
    ...spanOf(node),
    arity: node.namedChildren.filter((child) => !child.isExtra).length,
  }));
  const arities = new Map(heads.map(({ start, arity }) => [start, arity]));
  const arityOf = ({ start, end, bodyStart }: Definition): number | undefined =>
    arities.get(lastSpanIn(heads, { start, end: bodyStart ?? end })?.start ?? -1);

  const joined: Joined[] = [];
  for (const next of definitions) {
    const last = joined.at(-1);
    const arity = arityOf(next);
    const isClause = arity !== undefined && last?.name === next.name && arityOf(last) === arity;
    if (last && isClause && endBefore(next.start, captures, text) === last.end) {
      // A clause without a body still ends the signature.
      const bodyStart = last.bodyStart ?? last.end;
      const furtherClauses = (last.furtherClauses ?? 0) + (last.bodyStart === undefined ? 0 : 1);
      joined[joined.length - 1] = { ...last, bodyStart, end: next.end, furtherClauses };
    } else joined.push(next);
  }
  return joined;
}

/** Returns where the code before an offset ends, skipping comments and prefixes. */
function endBefore(offset: number, { leaders }: Captures, text: string): number {
  let end = skipSpaceBefore(text, offset);
  for (let leader = leaders.get(end); leader && leader.start < end; leader = leaders.get(end))
    end = skipSpaceBefore(text, leader.start);
  return end;
}
