import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MODES } from "../../src/core/choices.js";
import { noticesOf } from "../../src/core/notice.js";
import { commandFor } from "../../ui/compose/command.js";
import { highlight, patternOf } from "../../ui/parts/highlight.js";
import { inPageWords } from "../../ui/parts/messages.js";
import { hashOf, routeOf } from "../../ui/state/address.js";
import { withMode } from "../../ui/state/choices.js";
import { queryIds } from "../../ui/state/typing.js";
import { newService, repository } from "../support/workspace.js";

const awkward = fc.string({ unit: fc.constantFrom(..."a =&#?%+/'\"$`\\\n*~;é😀", "%2F"), minLength: 1 });
const SEEDED = { seed: 9, numRuns: 300 };

test("any view comes back from its address", () => {
  const choices = fc.array(
    fc.record({ path: fc.oneof(awkward, fc.constant("")), mode: fc.constantFrom(...MODES) }),
  );
  const check = (change) => {
    const route = { ...routeOf("#/search"), ...change };
    expect(routeOf(new URL(hashOf(route), "http://localhost/").hash)).toEqual(route);
  };
  fc.assert(fc.property(fc.record({ task: awkward, q: awkward, choices }), check), SEEDED);
  expect(routeOf("#/nowhere?set=a&set=b=all&%")).toEqual(routeOf(""));
});

test("a shell reads the copied command as the words that went into it", () => {
  const texts = fc.sample(awkward, SEEDED);
  const route = { ...routeOf(""), task: "-", choices: texts.map((path) => ({ path, mode: "map" })) };
  const script = `repobrief() { printf '%s\\0' "$@"; }\n${commandFor("/my code", route)}`;
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0")).toEqual(
    ["pack", "-C", "/my code", "--task", " -", texts.flatMap((path) => ["--set", `${path}=map`]), ""].flat(),
  );
});

test("setting a folder drops the choices inside it, and one that says nothing new is not kept", () => {
  const before = ["src/a.ts", "src/b.ts:1-4", "src2"].map((path) => ({ path, mode: "full" }));
  const after = withMode(before, "src", "off");
  expect(after).toEqual([before[2], { path: "src", mode: "off" }]);
  expect(withMode(after, "src/a.ts", "off")).toEqual(after);
  expect(withMode(after, "src/a.ts", "auto")).toHaveLength(3);
  expect(withMode(before, "src/b.ts", "auto")).toEqual([before[0], before[2]]);
  const named = ["a.ts#$fetch", "a.ts#POST /send", "a.ts:7", "a.ts#/b.ts", "a.tsx"].map((path) => ({
    path,
    mode: "full",
  }));
  expect(withMode(named, "a.ts", "auto")).toEqual(named.slice(3));
  expect(withMode(after, "", "auto")).toEqual([]);
});

test("highlighting keeps each line's text, across a comment that spans lines", () => {
  const lines = highlight("/* a\r\n<b> */\r\n\r\nconst c = 1;\r\n", "typescript");
  expect(lines.map((tokens) => tokens.map(({ text }) => text).join(""))).toEqual([
    "/* a",
    "<b> */",
    "",
    "const c = 1;",
  ]);
  expect([lines[1][0].className, lines[3][0].className]).toEqual(["hljs-comment", "hljs-keyword"]);
  expect(highlight("a\nb", "no such language")).toHaveLength(2);
  expect("where retryUpload()".split(patternOf("where are (uploads) retried? ["))).toEqual([
    "where ",
    "retr",
    "y",
    "Upload",
    "()",
  ]);
});

test("a query keeps its id while it is typed", () => {
  const ids = ["re", "retry ", "ret", "reset", "other"].map(queryIds());
  expect(ids.map((id) => id === ids[0])).toEqual([true, true, true, true, false]);
});

test("a message loses the advice that only the command can follow, and never what happened", async () => {
  const [{ root }, service] = [repository().commit({ "a.ts": "export const a = 1;\n" }), newService()];
  const review = await service.buildReview(root, {});
  const search = await service.search(root, { query: "a", filters: { directories: ["--force"] } });
  expect([review.metadata, search].flatMap(noticesOf).map(inPageWords)).toEqual([
    "There are no changes to review. Name a base branch, a range A..B, or one commit.",
    "There is no file to search in --force.",
  ]);
  const refusal = await service.generateContext(root, { maxTokens: -1 }).catch((error) => error);
  expect(inPageWords(refusal)).toMatch(/^Budget: expected/);
});
