import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../../src/config/settings-schema.js";
import { writeStarterFiles } from "../../src/config/starter-files.js";
import { loadWorkspace, scratch } from "./scratch.js";

test("writes settings that equal the defaults, with examples that are valid", () => {
  const { at, load } = scratch();
  expect(writeStarterFiles(at("repo"))).toEqual({ created: [".ai/context.yaml", ".aiignore"], kept: [] });
  expect(load()).toEqual({ settings: DEFAULT_SETTINGS, warnings: [] });
  const uncommented = readFileSync(at("repo/.ai/context.yaml"), "utf8").replace(/# (?= *\w+:)/g, "");
  expect(loadWorkspace(uncommented)).toMatchObject({
    settings: { selection: { maxFiles: 100 } },
    warnings: [],
  });
});

test("keeps a file that is there", () => {
  const { at } = scratch({ "repo/.aiignore": "mine" });
  expect(writeStarterFiles(at("repo"))).toEqual({ created: [".ai/context.yaml"], kept: [".aiignore"] });
  expect(readFileSync(at("repo/.aiignore"), "utf8")).toBe("mine");
});

test.each([
  ["outside", "path_outside_workspace"],
  ["outside/new", "output_failed"],
  ["outside/a", "output_failed"],
])("does not write through .ai when it links to %s", (target, code) => {
  const { at } = scratch({ "outside/a": "" });
  symlinkSync(at(target), at("repo/.ai"));
  expect(() => writeStarterFiles(at("repo"))).toThrow(expect.objectContaining({ code }));
  expect(readdirSync(at("outside"))).toEqual(["a"]);
});

test("does not write through a dangling link in a file's place", () => {
  const { at } = scratch({ "outside/a": "" });
  symlinkSync(at("outside/new"), at("repo/.aiignore"));
  expect(writeStarterFiles(at("repo")).kept).toEqual([".aiignore"]);
  expect(readdirSync(at("outside"))).toEqual(["a"]);
});
