import { letterPattern } from "./letter-pattern.js";

/** A question that the graph answers. `users` asks what refers to the subject, and `uses` what it refers to. */
export interface Relation {
  direction: "users" | "uses";
  /** A symbol's name, or a path. */
  subject: string;
  /** Whether the query consists of only this question, so that other matches are not answers. */
  isAll: boolean;
}

/** What the first line asks for, beyond its words. */
export interface Intent {
  wantsTests: boolean;
  wantsDocs: boolean;
  /** Set when a one-line query explicitly asks for documents or for configuration. */
  asksFor?: "doc" | "config";
  /** Whether the query is a question about the code. */
  isQuestion: boolean;
  /** Whether the query starts with a verb of request or describes a fault. */
  asksForChange: boolean;
  /** Whether the query is about uncommitted work. */
  wantsChanges: boolean;
  relation?: Relation;
}

const SUBJECT =
  "(?:the )?(?:(?:function|method|class|type|file|module) )?[`'\"]?([\\p{L}\\p{N}_$@./\\\\:#-]+)";
const RELATIONS = (
  [
    ["uses", `(?:what|who|which \\w+) (?:does|do) ${SUBJECT}\\S*(?: \\w+)? (?:call|use|import|depend)\\b`],
    ["uses", `(?:callees|dependencies|imports) of ${SUBJECT}`],
    [
      "users",
      `(?:what|who|that|which)(?: \\w+)? (?:call|use|import|reference|extend|implement)s? ${SUBJECT}`,
    ],
    ["users", `(?:what|who|that|which)(?: \\w+)? depends? on ${SUBJECT}`],
    ["users", `(?:callers|call sites|uses|usages?|users|importers|dependents|subclasses) of ${SUBJECT}`],
    ["users", `(?:calls|references) to ${SUBJECT}`],
    ["users", `where (?:is|are) ${SUBJECT}\\S*(?: \\w+)? (?:called|used|imported|referenced)\\b`],
  ] as const
).map(([direction, pattern]) => ({ direction, pattern: letterPattern(`\\b${pattern}`, "i") }));
/** Every pattern in `RELATIONS` needs one of these words, so most queries compile none of the patterns. */
const RELATION_WORD = /call|use|usage|import|depend|reference|extend|implement|subclass/i;
const LETTER = letterPattern(String.raw`[\p{L}]`);

const ASKS = [
  [
    "doc",
    /\b(docs|documentation|guide|tutorial) (on|for|about|of)\b|\b(the|our) (docs|documentation|readme|changelog)\b|^(readme|changelog)\b/i,
  ],
  [
    "config",
    /\b(ci|workflows?|github actions?|dockerfile|makefile|pre-commit|linter|dependabot|bump)\b|\b(upgrade|pin)\b.*\b(version|dependenc)/i,
  ],
] as const;

const QUESTION =
  /^\W*(how|where|what|which|who|explain|describe|trace|walk|find|list all|show me|tell me)\b|^\W*(is|are|does|do|when|why)\b[^.!]*\?\s*$/i;
const REQUEST =
  /^\W*(please\s+)?(add|allow|avoid|build|change|create|delete|disable|drop|enable|expose|extend|fix|give|handle|hide|implement|improve|introduce|let|make|migrate|move|prevent|refactor|remove|rename|replace|rework|show|stop|support|switch|update|use)\s+\S+\s+\S|\b(should|shouldn't|doesn't|don't|can't|fails|crashes|broken|wrong)\b/i;

export function intentOf(title: string, isOneLine: boolean): Intent {
  return {
    isQuestion: isOneLine && QUESTION.test(title),
    asksForChange: REQUEST.test(title),
    asksFor: isOneLine ? ASKS.find(([, pattern]) => pattern.test(title))?.[0] : undefined,
    wantsTests:
      /\b(tests|tested|testing|specs?|fixtures?|(a|the|unit|failing|flaky) test|test (for|of|that|cases?))\b|\btest$/i.test(
        title,
      ),
    wantsDocs: /\b(docs?|documentation|readme|changelog|guide|tutorial|examples?)\b/i.test(title),
    wantsChanges: /\b(uncommitted|unstaged|staged|(my|current|local) (changes?|edits?|work))\b/i.test(title),
    relation: relationIn(title, isOneLine),
  };
}

function relationIn(title: string, isOneLine: boolean): Relation | undefined {
  if (!RELATION_WORD.test(title)) return undefined;
  for (const { direction, pattern } of RELATIONS) {
    const subject = pattern(title)
      .exec(title)?.[1]
      ?.replace(/[.:]+$/, "");
    if (!subject) continue;
    const rest = title
      .replace(pattern(title), "")
      .replace(/^(find|list|show)( all)?( the)?|\b(function|method|class|type|on)\b/gi, "");
    return { direction, subject, isAll: isOneLine && !LETTER(rest).test(rest) };
  }
  return undefined;
}
