import { expect, test } from "vitest";
import { outline } from "./helpers.js";

const SCHEMA = `
  datasource db {
    url = "file://shop.db" // Local.
  }
  /// What a customer is buying.
  model Cart {
    id    Int    @id
    // Newest first.
    items Item[]
    state State? @default(OPEN) // }
    /* note String
    */
    @@index([state])
  }
  enum State {
    OPEN @map("open")
  }
  view Total {}
  type Address {
    city String
  }
`;

test("the map is a schema without its comments and padding", async () => {
  const { text, problem } = await outline("schema.prisma", SCHEMA);
  expect(problem).toBeUndefined();
  expect(text.replace(/^\d+\| /gm, "").split("\n")).toEqual([
    ...["datasource db {", '  url = "file://shop.db"', "}"],
    ...[
      "model Cart {",
      "  id Int @id",
      "  items Item[]",
      "  state State? @default(OPEN)",
      "  @@index([state])",
      "}",
    ],
    ...[
      "enum State {",
      '  OPEN @map("open")',
      "}",
      "view Total {}",
      "type Address {",
      "  city String",
      "}",
      "",
    ],
  ]);
});

test("fields have types and docs, and relations are uses", async () => {
  const { symbol, mentions, exports, chunks } = await outline("schema.prisma", SCHEMA);
  expect(symbol("Cart")).toMatchObject({
    kind: "class",
    line: 5,
    endLine: 13,
    doc: "What a customer is buying.",
  });
  expect(symbol("Cart.items")).toMatchObject({
    kind: "property",
    type: "Item[]",
    doc: "Newest first.",
    column: 3,
  });
  expect(mentions).toEqual(["use Item", "use State"]);
  expect(exports.map(({ name }) => name)).toEqual(["Cart", "State", "Total", "Address"]);
  expect(chunks.map(({ startLine, type }) => `${startLine} ${type}`)).toEqual(["1 config", "4 schema"]);
});

test("a block that is not closed ends before the next, and is reported", async () => {
  expect(await outline("a.prisma", "model A {\n  id Int\nmodel B {\n  id Int\n}\n")).toMatchObject({
    names: ["A", "A.id", "B", "B.id"],
    problem: "syntax error at line 1",
  });
});
