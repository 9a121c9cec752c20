import { getOrCreate } from "../core/collections.js";
import type { Cut } from "./captures.js";
import type { Definition } from "./definitions.js";
import { type Span, skipSpaceBefore } from "./spans.js";

/** All the text that belongs to a definition, which extends beyond its node. */
interface Extent extends Span {
  definition: Definition;
  /** The text that starts the signature: decorators, `export`, or the keywords of the statement. */
  head: Span;
  /** The comments directly above the definition, in source order. */
  comments: Span[];
}

interface Leading {
  start: number;
  comments: Span[];
}

export function extentsOf(
  definitions: readonly Definition[],
  text: string,
  leaders: ReadonlyMap<number, Cut>,
): Extent[] {
  const known = new Map<number, Leading>();
  const leadingAt = (offset: number): Leading =>
    getOrCreate(known, offset, () => leadingOf(offset, text, leaders));

  return definitions.map((definition) => {
    const { statement } = definition;
    const shared = leadingAt(statement?.start ?? definition.start);
    const head = { start: shared.start, end: statement?.headEnd ?? definition.start };
    // A statement's first name includes the statement's keywords and comment.
    const isFirst = head.end === definition.start && !statement?.isGroup;
    const { start, comments } = isFirst ? shared : leadingAt(definition.start);
    const end = text[definition.end] === ";" ? definition.end + 1 : definition.end;
    return { definition, start, end, head, comments };
  });
}

/** Walks back from a definition over its prefixes and the comments above or among them. */
function leadingOf(offset: number, text: string, leaders: ReadonlyMap<number, Cut>): Leading {
  const comments: Span[] = [];
  let start = offset;
  let isDocComplete = false;
  for (let next = offset; ; ) {
    const leader = leaders.get(skipSpaceBefore(text, next));
    if (!leader || leader.start >= next) break;
    if (leader.role === "prefix") start = leader.start;
    // An attribute such as Elixir's `@doc` applies to the next definition, however far below it is.
    else if (text[leader.start] === "@") {
      comments.push(leader);
      isDocComplete = true;
    } else if (!isDocComplete) {
      const gap = text.slice(leader.end, next);
      isDocComplete = gap.indexOf("\n") !== gap.lastIndexOf("\n") || !startsLine(text, leader.start);
      if (!isDocComplete) comments.push(leader);
      // Anything above a `/** */` comment is a banner or a licence.
      isDocComplete ||= text.startsWith("/**", leader.start);
    }
    next = leader.start;
  }
  return { start, comments: comments.reverse() };
}

function startsLine(text: string, offset: number): boolean {
  const previous = skipSpaceBefore(text, offset);
  return previous === 0 || text.slice(previous, offset).includes("\n");
}
