import type { SymbolKind } from "../../../core/outline.js";
import { shorten } from "../../../text/lines.js";
import { MAX_NAME } from "../../definitions.js";
import type { Phrase } from "./phrase.js";
import { MAX_MODIFIERS } from "./statements.js";

export interface Definition {
  name: string;
  kind: SymbolKind;
  whole: Phrase;
  signature: string;
  /** The declared type of a column. */
  type?: Phrase;
  members?: Definition[];
  /** The table that `ALTER TABLE` adds the column to. */
  table?: string;
}

const KINDS = new Map<string, SymbolKind>([
  ["TABLE", "class"],
  ["VIEW", "class"],
  ["INDEX", "variable"],
  ["SEQUENCE", "variable"],
  ["FUNCTION", "function"],
  ["PROCEDURE", "function"],
  ["PROC", "function"],
  ["AGGREGATE", "function"],
  ["TRIGGER", "function"],
  ["TYPE", "type"],
  ["DOMAIN", "type"],
]);
/** Statements about these objects can mention a table or a function, but define none. */
const UNLISTED =
  /^(?:POLICY|RULE|PUBLICATION|OPERATOR|CAST|SCHEMA|DATABASE|EXTENSION|ROLE|SERVER|PACKAGE|ON|FOR|\()$/;
const BODY = /^(?:AS|BEGIN|DECLARE|SELECT|INSERT|UPDATE|DELETE|REPLACE|SET|CALL|IF|:)$/;
/**
 * Words after which a `BODY` keyword starts no body, as in `AFTER INSERT, UPDATE`,
 * `CHARACTER SET` and `@id AS int`.
 */
const BEFORE_NO_BODY = /^(?:AFTER|FOR|OF|NEW|OLD|TABLE|CHARACTER|[,.]|@.*)$/;
const CONSTRAINT = /^(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|EXCLUDE|FULLTEXT|SPATIAL|LIKE|PARTITION)$/;
const AFTER_TYPE =
  /^(?:NOT|NULL|DEFAULT|PRIMARY|UNIQUE|CHECK|REFERENCES|CONSTRAINT|COLLATE|GENERATED|AS|AUTO_?INCREMENT|IDENTITY|COMMENT|ON)$/;

/** Returns what a `CREATE` or an `ALTER TABLE` statement defines. */
export function definitionsIn(whole: Phrase): Definition[] {
  if (whole.key(0) === "ALTER") return whole.key(1) === "TABLE" ? addedColumns(whole) : [];
  const at = whole.find(1, (key) => KINDS.has(key) || UNLISTED.test(key));
  const object = whole.key(at);
  const kind = KINDS.get(object);
  const found = whole.nameAt(at + 1);
  // An index need not have a name.
  if (
    whole.key(0) !== "CREATE" ||
    at > MAX_MODIFIERS ||
    !kind ||
    !found ||
    whole.key(found.next - 1) === "ON"
  )
    return [];
  const { name, next } = found;
  if (kind === "function")
    return [{ name, kind, whole, signature: whole.slice(0, startOfBody(whole, object, next)).source }];
  if (kind !== "class") {
    const isEnum = kind === "type" && whole.key(next + 1) === "ENUM";
    return [{ name, kind: isEnum ? "enum" : kind, whole, signature: whole.source }];
  }
  const query = whole.find(next, (key) => key === "AS");
  if (object === "VIEW" || whole.key(next) !== "(")
    return [{ name, kind, whole, signature: whole.slice(0, query).source }];
  return [
    {
      name,
      kind,
      whole,
      signature: whole.slice(0, next).source,
      members: whole.items(next + 1).flatMap(memberOf),
    },
  ];
}

function startOfBody(whole: Phrase, object: string, afterName: number): number {
  const isTrigger = object === "TRIGGER";
  // A trigger's events are spelled like statements, so the search starts after them.
  const from = isTrigger ? whole.find(afterName, (key) => key === "ON") : afterName;
  // Without `RETURNS`, as in Oracle, `RETURN` gives the type and does not start the body.
  const hasReturns = whole.find(afterName, (key) => key === "RETURNS") < whole.length;
  return whole.find(from, (key, at) => {
    if (BEFORE_NO_BODY.test(whole.key(at - 1))) return false;
    if (key === "RETURN") return hasReturns;
    return key === "IS" ? !isTrigger : BODY.test(key);
  });
}

/** Reads a column or a constraint. A constraint defines no name that code could use. */
function memberOf(whole: Phrase): Definition[] {
  const found = whole.nameAt(0);
  if (!found) return [];
  const { name, next } = found;
  if (isConstraint(whole)) return [{ name, kind: "block", whole, signature: whole.source }];
  const type = whole.slice(
    next,
    whole.find(next, (key) => AFTER_TYPE.test(key)),
  );
  return [{ name, kind: "property", whole, signature: whole.source, type }];
}

function isConstraint(item: Phrase): boolean {
  if (CONSTRAINT.test(item.key(0))) return true;
  // `KEY by_name (name)` is an index, and `key varchar(20)` a column.
  const open = item.find(1, (key) => key === "(");
  return (
    /^(?:KEY|INDEX)$/.test(item.key(0)) &&
    open <= 2 &&
    open < item.length &&
    !/^\d|^MAX$/.test(item.key(open + 1))
  );
}

function addedColumns(statement: Phrase): Definition[] {
  const table = statement.nameAt(2);
  if (!table) return [];
  const head = shorten(statement.slice(0, table.next).source, MAX_NAME);
  return statement.items(table.next).flatMap((action) => {
    if (action.key(0) !== "ADD") return [];
    const columns = memberOf(action.slice(action.key(1) === "COLUMN" ? 2 : 1));
    const signature = `${head} ${action.source}`;
    return columns
      .filter(({ kind }) => kind === "property")
      .map((each) => ({ ...each, whole: action, signature, table: table.name }));
  });
}
