import type { Span } from "../../spans.js";
import type { Token, Tokens } from "./tokens.js";

export interface Statement extends Span {
  /** The statement's tokens, without comments or the delimiter. */
  tokens: Token[];
  /** The comments before each token, by the token's offset. */
  comments: Map<number, Token[]>;
}

const SCHEMA_VERBS = new Set(["CREATE", "ALTER", "DROP", "COMMENT"]);
const ROUTINES = new Set(["FUNCTION", "PROCEDURE", "PROC", "TRIGGER", "EVENT"]);
/** Enough tokens for `CREATE OR REPLACE DEFINER = a@b`. */
export const MAX_MODIFIERS = 20;

/** Yields the statements that define or change the schema, and skips all others. */
export function* schemaStatements(source: Tokens, text: string): Generator<Statement> {
  let statement: Statement | undefined;
  let comments: Token[] = [];
  let previous: Token | undefined;
  let isRoutine = false;
  /**
   * The number of open blocks in a routine whose body is not quoted. Semicolons inside
   * them do not end the statement.
   */
  let blocks = 0;

  for (let token = source.next(); token; token = source.next()) {
    if (token.kind === "comment") {
      comments.push(token);
      continue;
    }
    const isInBody = isRoutine && (blocks > 0 || source.delimiter !== ";");
    const isEnd = token.kind === "end" && !(blocks > 0 && text.slice(token.start, token.end) === ";");
    // A delimiter can be missing, and some dialects need none.
    const isFresh = token.key === "CREATE" && text[token.start - 1] === "\n" && !isInBody;
    if (isEnd || isFresh) {
      if (statement && isEnd && text[token.start] === ";") statement.end = token.end;
      if (statement) yield statement;
      if (isEnd && previous?.key === "STDIN") source.skipRows();
      [statement, previous, isRoutine, blocks] = [undefined, undefined, false, 0];
    }
    if (!previous && SCHEMA_VERBS.has(token.key))
      statement = { start: token.start, end: token.end, tokens: [], comments: new Map() };
    if (statement) {
      const isEarly = statement.tokens.push(token) <= MAX_MODIFIERS;
      statement.end = token.end;
      if (comments.length > 0) statement.comments.set(token.start, comments);
      if (isEarly && ROUTINES.has(token.key)) isRoutine ||= !statement.tokens.some(isOtherObject);
      if (isRoutine) blocks = Math.max(0, blocks + blocksOpenedBy(token.key, previous?.key));
    }
    if (comments.length > 0) comments = [];
    if (!isEnd) previous = token;
  }
  if (statement) yield statement;
}

/** `event` is a common name for a table or a column, and must not make the statement a routine. */
function isOtherObject({ key }: Token): boolean {
  return key === "TABLE" || key === "VIEW" || key === "INDEX" || key === "TYPE";
}

function blocksOpenedBy(key: string, previous: string | undefined): number {
  // The block that `END IF` closes was never counted.
  if (previous === "END") return key === "END" ? -1 : Number(/^(?:IF|LOOP|WHILE|REPEAT)$/.test(key));
  if (previous === "BEGIN" && /^TRAN(?:SACTION)?$/.test(key)) return -1;
  if (previous === ".") return 0;
  return key === "BEGIN" || key === "CASE" ? 1 : -Number(key === "END");
}
