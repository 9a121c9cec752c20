import type { Role } from "../../../core/uses.js";
import { type Lines, shorten } from "../../../text/lines.js";
import { MAX_NAME } from "../../definitions.js";
import type { Mention } from "../../uses/mentions.js";
import type { Name, Phrase } from "./phrase.js";

const BUILT_IN =
  /^(?:(?:tiny|small|medium|big|long)?(?:int\d?|integer|serial|text|blob)|n?(?:var)?(?:char|binary)\d?|character|bool(?:ean)?|bit|bytea|real|float\d?|double|dec(?:imal)?|num(?:eric|ber)|money|date|(?:date)?time(?:stamp)?(?:tz|2)?|interval|year|jsonb?|uuid|xml|enum|set|clob)$/i;
/** Matches the two words before a name that refers to a table. */
const LEADS = /^(?:\S* (?:REFERENCES|JOIN|INTO)|(?!DISTINCT )\S* FROM|(?:ALTER|DROP) TABLE|PARTITION OF)$/;
const CALLS = /^(?:EXECUTE (?:FUNCTION|PROCEDURE)|\S* CALL)$/;

/** Finds the tables and routines that a statement refers to. A quoted body is not read. */
export function mentionsIn(statement: Phrase, lines: Lines): Mention[] {
  const mentions: Mention[] = [];
  /** Whether the next `ON` names a table, as in an index, and not a join condition. */
  let isOnTable = false;
  for (const [at, { key }] of statement.tokens.entries()) {
    const words = `${statement.key(at - 1)} ${key}`;
    const isOn = key === "ON" && isOnTable;
    if (/^(?:INDEX|TRIGGER|POLICY|ON)$/.test(key)) isOnTable = key !== "ON" && statement.key(1) !== "TABLE";
    if (CALLS.test(words)) mentions.push(...mentionOf(statement.nameAt(at + 1), lines, "call"));
    else if (isOn || LEADS.test(words)) mentions.push(...mentionOf(statement.nameAt(at + 1), lines, "use"));
  }
  return mentions;
}

/** Returns a mention of a column's type, unless the type is built in. */
export function typeMention(type: Phrase, lines: Lines): Mention[] {
  const found = type.nameAt(0);
  return found && BUILT_IN.test(found.name) ? [] : mentionOf(found, lines, "use");
}

function mentionOf(found: Name | undefined, lines: Lines, role: Role): Mention[] {
  return found ? [{ names: [shorten(found.name, MAX_NAME)], line: lines.lineAt(found.start), role }] : [];
}
