/** A question about a flow, split into its parts. */
export interface FlowQuestion {
  text: string;
  /** The text that says what triggers the flow, what flows, and from where. */
  start: string;
  /** The part of `start` that says from where. */
  origin: string;
  /** The text that says where the flow goes, which may be empty. */
  end: string;
}

/** A longer text is a report or a plan, which may hold such words in passing. */
const MAX_LENGTH = 500;
const MOVES =
  "get|go|travel|flow|pass|move|come|propagate|make (?:it|its way|their way)|find (?:its|their) way";
const ASKS_FOR_FLOW = [
  String.raw`\bwhat (?:exactly |actually )?happens (?:[\w-]+ ){0,4}?(?:when|after|once|from|between)\b`,
  String.raw`\bhow (?:does|do|did|can) (?!(?:i|we|you)\b).*\b(?:(?:${MOVES}) (?:all the way )?(?:from|to|into|through)|reach|end up|arrive)\b`,
  String.raw`\bhow (?:an?|the) .*\b(?:(?:get|travel|flow|move)s|goes|passes) (?:from|through)\b`,
  String.raw`\b(?:walk|take|talk) (?:me|us) through\b|^(?:please )?(?:walk|step) through\b`,
  String.raw`^(?:please |can you )?(?:trace|follow) (?:how|what|(?:the|an?) .*\b(?:from|through|to))\b`,
  String.raw`^(?:how|what|explain|describe|show|trace)\b.*\bend[- ]to[- ]end\b(?! (?:test|encrypt))`,
  String.raw`^(?:(?:what is|what's|explain|describe|show(?: me)?) )?(?:the )?(?:[\w-]+ ){0,2}(?:flow|journey|call chain|(?:call|code|request) path) .*\bfrom .* to\b`,
].join("|");
let pattern: RegExp | undefined;

/**
 * Parses a question about how control gets from one place to another. Returns undefined for any other text.
 */
export function flowQuestionOf(task: string): FlowQuestion | undefined {
  if (task.length > MAX_LENGTH) return undefined;
  const text = task.replace(/\s+/g, " ").trim();
  pattern ??= new RegExp(ASKS_FOR_FLOW, "i");
  if (!pattern.test(text)) return undefined;
  const from = text.search(/\b(?:from|between) /i);
  const way = text.slice(Math.max(0, from));
  const turn =
    from < 0
      ? / (?:reach|end up|arrive|(?:get|go|flow) (?:to|into)|until) /i.exec(way)
      : (/ (?:down|way|up) (?:to|into) /i.exec(way) ??
        / (?:to|into|until) /i.exec(way) ??
        / and /i.exec(way));
  const [origin = ""] = way.slice(0, turn?.index).split(/(?<=\b(?:from|between) .*) through /i);
  const end = turn ? way.slice(turn.index + turn[0].length) : "";
  return { text, start: text.slice(0, Math.max(0, from)) + origin, origin, end };
}
