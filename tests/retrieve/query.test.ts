import fc from "fast-check";
import { expect, test } from "vitest";
import { parseQuery } from "../../src/retrieve/query/query.js";

const frames = (text) =>
  parseQuery(text)
    .locations.filter(({ depth }) => depth !== undefined)
    .sort((a, b) => a.depth - b.depth)
    .map(({ parts, extension, line, within }) =>
      `${parts.join("/")}${extension}:${line} ${within ?? ""}`.trim(),
    );

test.each([
  [
    "Python",
    'Traceback:\n  File "/app/shop/api.py", line 9, in post\n    pay()\n  File "C:\\app\\shop\\pay.py", line 3, in charge',
    ["app/shop/pay.py:3 charge", "app/shop/api.py:9 post"],
  ],
  ["IPython", "~/shop/pay.py in charge(card)\n      2 x = 1\n----> 3 fail()", ["~/shop/pay.py:3 charge"]],
  [
    "pytest",
    "shop/api.py:9: in post\nshop/pay.py:3: in charge",
    ["shop/pay.py:3 charge", "shop/api.py:9 post"],
  ],
  [
    "JavaScript",
    "Error\n    at Cart.add (/app/src/cart.ts:12:5)\n    at async post (file:///app/src/api.js:4:1)",
    ["app/src/cart.ts:12 add", "app/src/api.js:4 post"],
  ],
  ["Java", "Failed\n\tat com.shop.Cart$Line.add(Cart.java:12)", ["com/shop/Cart.java:12 add"]],
  ["Go", "panic\nshop.Add(0x1)\n\t/src/shop/cart.go:12 +0x1d", ["src/shop/cart.go:12"]],
  ["Rust", "thread 'main' panicked at src/cart.rs:12:5", ["src/cart.rs:12"]],
  ["Ruby", "lib/cart.rb:12:in `add'", ["lib/cart.rb:12 add"]],
  ["a compiler", "src/cart.c:12:5: error: expected ';'", ["src/cart.c:12"]],
])("the frames of %s are read, the failing one first", (_, text, expected) => {
  expect(frames(text)).toEqual(expected);
});

test("a link keeps its line, and is no frame", () => {
  expect(parseQuery("See https://example.com/a/blob/main/src/cart.ts#L12.").locations).toEqual([
    { parts: ["example.com", "a", "blob", "main", "src", "cart"], extension: ".ts", line: 12 },
  ]);
});

test("names that are written as code are told from plain words", () => {
  const { names } = parseQuery(
    "Totals are wrong\nCalling `total` or add() on cart.items breaks roundPrice here",
  );
  const code = [...names.values()].filter(({ isCode }) => isCode).map(({ text }) => text);
  expect(code).toEqual(["total", "add", "items", "roundPrice"]);
  expect(names.get("items")?.owners).toEqual(new Set(["cart"]));
});

test("an error's fixed words are quoted without what was filled in", () => {
  expect(
    parseQuery("It fails\nValueError: no price is known for 'apple' in the list of goods").quotes,
  ).toEqual(["no price is known for", "in the list of goods"]);
});

test("a template's comments, and code, are not the report's prose", () => {
  const { title, terms } = parseQuery(
    "<!-- Tell us your zebra -->\nCart is slow\n```\nlet giraffe be the one\n```\nIt takes a minute to add apples.",
  );
  expect(title).toBe("Cart is slow");
  expect([...terms.prose.keys()]).toEqual(["cart", "slow", "take", "minut", "add", "appl"]);
});

test.each([
  ["what calls ReviewService", "users", "ReviewService"],
  ["What calls the `Cart.add`?", "users", "Cart.add"],
  ["where is charge() used", "users", "charge"],
  ["which files import src/pay.ts?", "users", "src/pay.ts"],
  ["what does checkout call", "uses", "checkout"],
  ["dependencies of pay.ts", "uses", "pay.ts"],
])("%s asks the graph", (text, direction, subject) => {
  expect(parseQuery(text).relation).toEqual({ direction, subject, isAll: true });
});

test("any text is a query", () => {
  const piece = fc.constantFrom(
    ..."\"'`()[]{}*:./\\\n".split(""),
    "at ",
    "File ",
    "NOT ",
    "a.py",
    "运",
    "<!--",
    "```",
    "\ud800",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      for (const weight of parseQuery(pieces.join("")).terms.all.values())
        expect(weight).toBeGreaterThanOrEqual(1);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test.each(["a", "a.", "'", "(", "at a.", "<!--", "error: ", " ", "a/", "`a"])(
  "a long run of %j is bounded",
  (piece) => {
    expect(parseQuery(piece.repeat(300_000)).locations.length).toBeLessThanOrEqual(400);
  },
);

test.each([
  ["Update the top navigation", "top navigation"],
  ["update checker", "update checker"],
])("the gist of '%s' ends in '%s', without a verb that only asks for a change", (text, gist) => {
  expect(parseQuery(text).gist.replace(/^the /, "")).toBe(gist);
});

test("a long query is not cut inside a character", () => {
  expect(parseQuery(`a${"🚀".repeat(60_000)}a`).text.isWellFormed()).toBe(true);
});

test("letters outside ASCII are read as letters", () => {
  expect(parseQuery("what calls größeÄndern").relation).toMatchObject({
    subject: "größeÄndern",
    isAll: true,
  });
  expect(parseQuery("what calls resize überall").relation).toMatchObject({ subject: "resize", isAll: false });
  expect(parseQuery("Größe.ändern").soleName).toBe("Größe.ändern");
  expect(parseQuery("see maße/größe.ts:4").locations).toEqual([
    { parts: ["maße", "größe"], extension: ".ts", line: 4 },
  ]);
});

test("a report's stock words count for less in any form", () => {
  const { title } = parseQuery("uses expected upload").terms;
  expect([...title]).toEqual([
    ["upload", 1],
    ["us", 0.3],
    ["expect", 0.3],
  ]);
});
