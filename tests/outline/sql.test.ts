import { expect, test } from "vitest";
import { outline, repeat } from "./helpers.js";

/** The code map's lines, without their numbers. */
async function mapOf(fixture) {
  const { text, problem } = await outline("a.sql", fixture);
  expect(problem).toBeUndefined();
  return text
    .replace(/^\d+\| /gm, "")
    .trimEnd()
    .split("\n");
}

const SHOP = `
  -- What a customer is buying.
  CREATE TABLE IF NOT EXISTS shop."Cart" (
    id bigint PRIMARY KEY, -- Never reused.
    -- In cents.
    total numeric(10, 2) NOT NULL,
    key varchar(8) DEFAULT ';)',
    state cart_state,
    FOREIGN KEY (id) REFERENCES shop.users (id) ON DELETE CASCADE
  );
  create unique index by_state on "Cart" (state);
  CREATE INDEX ON items (id);
  ALTER TABLE ONLY items ADD COLUMN cart bigint REFERENCES "Cart", ADD CONSTRAINT c CHECK (id > 0);
  CREATE MATERIALIZED VIEW totals AS SELECT 1 FROM items i JOIN prices p ON p.id = i.id;
  CREATE TYPE cart_state AS ENUM ('open', 'paid');
  CREATE SEQUENCE ids START 5;
  CREATE TRIGGER stamped BEFORE INSERT OR UPDATE ON items FOR EACH ROW EXECUTE FUNCTION stamp();
`;

test("definitions are listed with their columns and keys", async () => {
  expect(await mapOf(SHOP)).toEqual([
    'CREATE TABLE IF NOT EXISTS shop."Cart" (',
    "  id bigint PRIMARY KEY,",
    "  total numeric(10, 2) NOT NULL,",
    "  key varchar(8) DEFAULT ';)',",
    "  state cart_state,",
    "  FOREIGN KEY (id) REFERENCES shop.users (id) ON DELETE CASCADE,",
    ");",
    'create unique index by_state on "Cart" (state);',
    'ALTER TABLE ONLY items ADD COLUMN cart bigint REFERENCES "Cart";',
    "CREATE MATERIALIZED VIEW totals;",
    "CREATE TYPE cart_state AS ENUM ('open', 'paid');",
    "CREATE SEQUENCE ids START 5;",
    "CREATE TRIGGER stamped BEFORE INSERT OR UPDATE ON items FOR EACH ROW EXECUTE FUNCTION stamp();",
  ]);
  const { symbol, exports } = await outline("a.sql", SHOP);
  expect(symbol("Cart")).toMatchObject({
    kind: "class",
    doc: "What a customer is buying.",
    line: 2,
    endLine: 9,
  });
  expect(symbol("Cart.total")).toMatchObject({ kind: "property", type: "numeric(10, 2)", doc: "In cents." });
  expect(symbol("items.cart")).toMatchObject({ kind: "property", type: "bigint" });
  expect(exports.map(({ name }) => name)).toEqual([
    "Cart",
    "by_state",
    "totals",
    "cart_state",
    "ids",
    "stamped",
  ]);
});

test("foreign keys, types and the tables of views, indexes and triggers are uses", async () => {
  expect((await outline("a.sql", SHOP)).mentions).toEqual([
    ...["use cart_state", "use users", "use Cart", "use items", "use items", "use Cart"],
    ...["use items", "use prices", "use items", "call stamp"],
  ]);
});

test("PostgreSQL: quoted bodies, strings and the rows of COPY define nothing", async () => {
  const text = String.raw`
    \connect shop
    CREATE FUNCTION tax(n int) RETURNS int LANGUAGE plpgsql AS $fn$
    BEGIN EXECUTE $$;
    CREATE TABLE no (a int); $$; END $fn$;
    CREATE FUNCTION one() RETURNS int BEGIN ATOMIC SELECT 1; END;
    SELECT 'a\', E'\'; CREATE TABLE no (a int);';
    COPY notes FROM stdin;
    it's; CREATE TABLE no (a int);
    \.
    /* CREATE TABLE no (a int); */ CREATE DOMAIN cents AS int;`;
  expect(await mapOf(text)).toEqual([
    "CREATE FUNCTION tax(n int) RETURNS int LANGUAGE plpgsql;",
    "CREATE FUNCTION one() RETURNS int;",
    "CREATE DOMAIN cents AS int;",
  ]);
});

// Wrong on purpose: a quoted body can be in any language, so it is not read.
test("misses the tables that a quoted body uses", async () => {
  const text = "CREATE FUNCTION f() RETURNS int AS $$ SELECT 1 FROM carts $$;";
  expect((await outline("a.sql", text)).mentions).toEqual([]);
});

test("MySQL: backticks, DELIMITER, escapes and the comments that hold code", async () => {
  const text = [
    "# It's a dump.",
    "CREATE TABLE `order` (`key` int, KEY by_key (`key`)) ENGINE=InnoDB;",
    String.raw`INSERT INTO a VALUES ('it\'s; CREATE TABLE no (a int)');`,
    "DELIMITER $$",
    "CREATE DEFINER=`a`@`b` PROCEDURE pay(IN id int)\nBEGIN\nCREATE TEMPORARY TABLE no (a int);\nEND$$",
    "/*!50003 CREATE*/ /*!50003 TRIGGER t AFTER DELETE ON a FOR EACH ROW SET @n = 1 */$$",
    "DELIMITER ;",
    "CREATE VIEW v AS SELECT 1;",
  ].join("\n");
  expect(await mapOf(text)).toEqual([
    ...["CREATE TABLE `order` (", "  `key` int,", "  KEY by_key (`key`),", ");"],
    "CREATE DEFINER=`a`@`b` PROCEDURE pay(IN id int);",
    "CREATE TRIGGER t AFTER DELETE ON a FOR EACH ROW;",
    "CREATE VIEW v;",
  ]);
});

test("SQLite and SQL Server: a body ends with its block, and a statement needs no semicolon", async () => {
  const { symbols } = await outline(
    "a.sql",
    `
    CREATE TRIGGER t AFTER UPDATE ON a WHEN new.b IS NULL BEGIN
      UPDATE a SET b = CASE WHEN 1 THEN 2 END;
      DELETE FROM c;
    END;
    CREATE TABLE [dbo].[event log] (begin)
    CREATE PROC p @id AS int AS SELECT 1
    GO
    `,
  );
  expect(
    symbols.map(({ name, line, endLine, signature }) => `${line}-${endLine} ${name}: ${signature}`),
  ).toEqual([
    "1-4 t: CREATE TRIGGER t AFTER UPDATE ON a WHEN new.b IS NULL",
    "5-5 event log: CREATE TABLE [dbo].[event log]",
    "5-5 begin: begin",
    "6-6 p: CREATE PROC p @id AS int",
  ]);
});

test("in a large dump, only the definitions are symbols and schema", async () => {
  const rows = repeat(40_000, (i) => `INSERT INTO a VALUES (${i}, 'CREATE TABLE no; it''s');\n`);
  const { names, chunks } = await outline(
    "a.sql",
    `CREATE TABLE a (b int);\n${rows}CREATE VIEW c AS SELECT 1;\n`,
  );
  expect(names).toEqual(["a", "a.b", "c"]);
  expect(chunks.filter(({ type }) => type)).toMatchObject([
    { type: "schema", startLine: 1 },
    { type: "schema", endLine: 40_002 },
  ]);
});

test.each([
  ["CREATE TABLE a (b int,\nCREATE VIEW c AS SELECT 1;", ["a", "a.b", "c"], 1],
  ["CREATE VIEW c AS SELECT 1;\nSELECT 'open", ["c"], 2],
])("broken SQL keeps what can be read: %s", async (text, names, line) => {
  expect(await outline("a.sql", text)).toMatchObject({ names, problem: `syntax error at line ${line}` });
});
