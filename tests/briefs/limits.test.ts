import { expect, test } from "vitest";
import { folder, functions, newService, repository, stubs } from "../support/workspace.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const told = (...texts) => expect.arrayContaining(texts.map((text) => expect.stringContaining(text)));

test("a fix says where it stopped looking", async () => {
  const [service, { root }] = [newService(), folder({ "a.ts": functions("step", 10) })];
  const warningsFor = async (count) => {
    const output = times(count, (at) => `a.ts(${at + 1},1): error TS1005: ';' expected.\n`).join("");
    return (await service.buildFix(root, { output, exitCode: 1 })).metadata.warnings;
  };
  expect(await warningsFor(30)).toEqual([]);
  expect(await warningsFor(41)).toEqual(
    told("30 lines of each", "Definitions are looked up for the first 40"),
  );
});

test("a review says where it stopped looking", async () => {
  const code = (value) => times(201, (at) => `export function stepOn${at}() { return ${value}; }\n`).join("");
  const uses = `import { stepOn0 } from "./a";\n${"stepOn0();\n".repeat(301)}`;
  const guides = Object.fromEntries(times(22, (at) => [`docs/${at}.md`, "Call stepOn0.\n"]));
  const repo = repository()
    .commit({ "a.ts": code(1), "b.ts": uses, ...guides })
    .write({ "a.ts": code(2), "rows.txt": "row\n".repeat(2001) });
  expect((await newService().buildReview(repo.root, {})).metadata.warnings).toEqual(
    told(
      "first 2,000 changed lines only: rows.txt",
      "200 of 201 changed symbols",
      "over 300 uses",
      "60 of 201 changed names",
      "may mention stepOn0",
    ),
  );
});

test("a task that is very long, or names very many files, says what was not followed", async () => {
  const paths = times(101, (at) => `notes/${at}.txt`);
  const task = `${paths.join(" ")} ${"and so on ".repeat(10_000)}`;
  const { metadata } = await newService().buildImplementation(folder(stubs(...paths)).root, {
    task,
    openFiles: paths,
  });
  expect(metadata.warnings).toEqual(
    told("names 101 files", "first and last 50,000 characters", "first 100 named or open files"),
  );
});
