import fc from "fast-check";
import { expect, test } from "vitest";
import { fitDiff, lineCountOf } from "../../src/builders/fit-diff.js";
import { guardDiff, parseHunks, writeDiff } from "../../src/diff/unified-diff.js";
import { SecretGuard } from "../../src/secrets/guard.js";
import { functions, repository } from "../support/workspace.js";
import { footer, header, KEY_LINES, PHRASE } from "../text/fake-secrets.js";
import { jumbled, mutated } from "../text/mutations.js";

const PIECES = [
  "@@ ",
  "@@ -1 +1 @@\n",
  "@@ -0,0 +1,2 @@\n",
  "@@ -3,0 +0,0 @@",
  "\n+",
  "\n-",
  "\n ",
  "\n\\",
  ",0",
];

function patches() {
  const before = functions("step", 4);
  const repo = repository().commit({ "a.ts": before, "b.txt": "one\ntwo", "gone.txt": "-- old\n" });
  repo.remove("gone.txt");
  repo.commit({
    "a.ts": before.replace("+ 0", "+ 9").replace("step3", "last"),
    "b.txt": `one\n@@ -1 +1 @@\npassword: ${PHRASE}\n`,
    "key.txt": [header(), ...KEY_LINES, footer()].join("\n"),
  });
  return repo.git("show", "--format=").split(/^(?=diff --git)/m);
}

function fileOf(patch: string) {
  const hunks = parseHunks(patch.split("\n"));
  const counted = (sign) => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return {
    path: "a.ts",
    status: "modified",
    additions: counted("+"),
    deletions: counted("-"),
    binary: false,
    hunks,
  };
}

test("any edited patch is read, redacted line for line, and cut to its budget", () => {
  const count = (text: string) => text.length;
  const texts = fc.oneof(mutated(patches(), PIECES), jumbled(PIECES));
  const property = fc.property(texts, fc.nat(600), (patch, budget) => {
    const file = fileOf(patch);
    const linesOf = ({ hunks }) => hunks.map(({ lines }) => lines.map((line) => line[0]));
    const guarded = guardDiff(file, new SecretGuard("redact"));
    guarded.check(lineCountOf(file));
    expect(linesOf(guarded.file)).toEqual(linesOf(file));
    expect(linesOf(fileOf(writeDiff(file)))).toEqual(linesOf(file));
    for (const shown of fitDiff([guarded.file], budget, count))
      expect(count(writeDiff(shown))).toBeLessThanOrEqual(budget);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("what git wrote is written again with the same numbers", () => {
  for (const file of patches().map(fileOf)) expect(fileOf(writeDiff(file))).toEqual(file);
});

test("a header's numbers are not believed", () => {
  const { hunks } = fileOf(`@@ -1,${"9".repeat(15)} +2,4000000000 @@\n-a\n+b\n`);
  expect(hunks).toEqual([{ oldStart: 1, newStart: 2, lines: ["-a", "+b"] }]);
  expect(writeDiff(fileOf("@@ -0 +0 @@\n+a"))).toContain("@@ -0,0 +1,1 @@");
});
