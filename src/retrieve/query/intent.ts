/** A question that the graph answers. `users` asks what refers to the subject, and `uses` what it refers to. */
export interface Relation {
  direction: "users" | "uses";
  /** A symbol's name, or a path. */
  subject: string;
}

/** What the first line asks for, beyond its words. */
export interface Intent {
  wantsTests: boolean;
  wantsDocs: boolean;
  /** It is about the work that is not yet committed. */
  wantsChanges: boolean;
  relation?: Relation;
}

const SUBJECT = "(?:the )?(?:(?:function|method|class|type|file|module) )?[`'\"]?([\\p{L}\\p{N}_$@./:#-]+)";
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
).map(([direction, pattern]) => ({ direction, pattern: new RegExp(`\\b${pattern}`, "iu") }));

export function intentOf(title: string): Intent {
  return {
    wantsTests:
      /\b(tests|tested|testing|specs?|fixtures?|(a|the|unit|failing|flaky) test|test (for|of|that|cases?))\b|\btest$/i.test(
        title,
      ),
    wantsDocs: /\b(docs?|documentation|readme|changelog|guide|tutorial|examples?)\b/i.test(title),
    wantsChanges: /\b(uncommitted|unstaged|staged|(my|current|local) (changes?|edits?|work))\b/i.test(title),
    relation: relationIn(title),
  };
}

function relationIn(title: string): Relation | undefined {
  for (const { direction, pattern } of RELATIONS) {
    const subject = pattern.exec(title)?.[1]?.replace(/[.:]+$/, "");
    if (subject) return { direction, subject };
  }
  return undefined;
}
