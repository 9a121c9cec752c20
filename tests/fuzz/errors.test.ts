import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyseOutput, readableOutput } from "../../src/builders/errors/failure.js";
import { parseErrors } from "../../src/builders/errors/parse.js";
import { FileFinder } from "../../src/builders/file-finder.js";
import { PROJECTS } from "../builders/broken-projects.js";
import { mutated } from "../text/mutations.js";

const CAPTURED = new URL("../builders/captured/", import.meta.url);
const OUTPUTS = readdirSync(CAPTURED).map((name) => readFileSync(new URL(name, CAPTURED), "utf8"));
const LINES = OUTPUTS.flatMap((output) => output.split("\n"));
const PATHS = new Set(Object.values(PROJECTS).flatMap(({ files }) => Object.keys(files)));
const PIECES = [
  ...":()[]^|\"'/\\",
  "\x1b[",
  "\x1b]",
  "../",
  "file://",
  "%zz",
  "C:\\",
  " at ",
  ":1:2",
  "🚀".repeat(1100),
];

function finderOf(paths: Set<string>, output: string) {
  return new FileFinder("/project", { has: (path) => paths.has(path), all: () => paths }, output);
}

const stretch = fc
  .tuple(fc.noBias(fc.nat(LINES.length)), fc.nat(8), fc.nat(1000))
  .map(([at, count, length]) =>
    LINES.slice(at, at + count)
      .join("\n")
      .slice(0, length),
  );

test.each([
  ["an edited output", mutated(OUTPUTS, PIECES)],
  ["a mix of all the tools' lines", fc.array(stretch, { maxLength: 20 }).map((all) => all.join("\n"))],
])("%s gives errors of whole characters, in files that exist, and never a pass", (_name, outputs) => {
  const property = fc.property(outputs, (raw) => {
    const output = readableOutput(raw, expect.unreachable);
    const { status, errors } = analyseOutput({ output, exitCode: 1 }, finderOf(PATHS, output));
    expect(status).toBe("failed");
    for (const { outputLine, message, test = "", file = "", inWorkspace } of errors) {
      expect(outputLine).toBeLessThanOrEqual(output.split("\n").length);
      expect([message, test, file].join().isWellFormed()).toBe(true);
      expect(!inWorkspace || PATHS.has(file)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

// At a quadratic cost, each of these would outlast the test's time limit or its memory.
test("many tests that share one long trace are read", () => {
  const heads = Array.from({ length: 20_000 }, (_, at) => ` FAIL  a.test.ts > case ${at}\n`).join("");
  const errors = parseErrors(`${heads}Error: no\n${" ❯ a.ts:1:1\n".repeat(50_000)}`);
  expect([errors.length, errors[0].frames.length]).toEqual([20_000, 100]);
});

test("errors in many files of one name are placed", () => {
  const paths = Array.from({ length: 20_000 }, (_, at) => `packages/p${at}/src/index.ts`);
  const output = paths.map((path) => `/ci/${path}(1,1): error TS1: no\n`).join("");
  const { errors } = analyseOutput({ output }, finderOf(new Set(paths), output));
  expect(errors.map(({ file }) => file).join()).toBe(paths.join());
});
