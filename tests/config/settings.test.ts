import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { defaultHome, defaultUserSettingsFile } from "../../src/config/places.js";
import { DEFAULT_SETTINGS } from "../../src/config/settings-schema.js";
import { loadWorkspace, scratch } from "./scratch.js";

const invalid = (text) =>
  expect.objectContaining({ code: "invalid_settings", message: expect.stringContaining(text) });

test("the workspace wins over the user, except that the user's exclusions stay and come last", () => {
  const { settings } = scratch({
    "user.yaml": "selection: {maxTokens: 1k, maxFiles: 5, exclude: private/}\noutput: {secrets: fail}",
    "repo/.ai/context.yaml": 'selection: {maxTokens: 2k, exclude: "!private/"}',
  }).load();
  expect(settings.selection).toMatchObject({
    maxTokens: 2000,
    maxFiles: 5,
    exclude: ["!private/", "private/"],
  });
  expect(settings.output).toEqual({ ...DEFAULT_SETTINGS.output, secrets: "fail" });
});

test("no files mean the defaults", () => {
  expect(scratch().load()).toEqual({ settings: DEFAULT_SETTINGS, warnings: [] });
});

test.each(["repo/.ai/context.yml", "repo/.ai/context.json", "user.yml", "user.yaml.txt"])(
  "points out a file named %s",
  (path) => {
    expect(scratch({ [path]: "" }).load().warnings).toEqual([
      expect.stringContaining(`${basename(path)} is not used. Rename it`),
    ]);
  },
);

test("the environment moves the home and the user's file", () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("REPOBRIEF_HOME", "home");
  vi.stubEnv("REPOBRIEF_SETTINGS", "mine.yaml");
  expect([defaultHome(), defaultUserSettingsFile()]).toEqual([resolve("home"), resolve("mine.yaml")]);
  vi.stubEnv("REPOBRIEF_HOME", "~/briefs ");
  expect(defaultHome()).toBe(join(homedir(), "briefs"));
});

test("the JSON Schema has the workspace's keys alone", () => {
  const { properties } = JSON.parse(readFileSync(new URL("../../dist/context.schema.json", import.meta.url)));
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(["selection", "cache", "parsing"]));
  expect(properties).not.toHaveProperty("output");
  expect(properties.selection.properties).not.toHaveProperty("unignore");
});

test.each([
  ["a file outside", "outside/context.yaml", "repo/.ai/context.yaml"],
  ["a folder outside", "outside", "repo/.ai"],
  ["a dotenv file inside", "repo/.env", "repo/.ai/context.yaml"],
])("refuses a link to %s without quoting it", (_name, target, link) => {
  const { at, load } = scratch({ "outside/context.yaml": "*private", "repo/.env": "*private" });
  if (link !== "repo/.ai") mkdirSync(at("repo/.ai"));
  symlinkSync(at(target), at(link));
  const message = ".ai/context.yaml is a link that does not lead to a YAML file in the workspace.";
  expect(load).toThrow(expect.objectContaining({ code: "invalid_settings", message }));
});

test("follows links to the workspace, within it, and from the user's file", () => {
  const { at, load } = scratch({
    "repo/config/context.yaml": "selection: {maxFiles: 3}",
    "dotfiles/repobrief": "selection: {maxTokens: 4}",
  });
  symlinkSync(at("repo/config"), at("repo/.ai"));
  symlinkSync(at("repo"), at("shortcut"));
  symlinkSync(at("dotfiles/repobrief"), at("user.yaml"));
  expect(load("shortcut").settings.selection).toMatchObject({ maxFiles: 3, maxTokens: 4 });
});

test("allows an alias", () => {
  expect(loadWorkspace("selection: {patterns: &a [x], exclude: *a}").settings.selection.exclude).toEqual([
    "x",
  ]);
});

test.each([
  ["lists", (n) => `[*a${n}, *a${n}]`],
  ["merges", (n) => `{<<: [*a${n}, *a${n}]}`],
])("refuses an alias bomb of %s", (_name, double) => {
  const levels = Array.from({ length: 45 }, (_, n) => `a${n + 1}: &a${n + 1} ${double(n)}`);
  expect(() => loadWorkspace(["a0: &a0 {x: y}", ...levels].join("\n"))).toThrow(
    invalid(":7: more than 10 aliases"),
  );
});

test.each([
  ["binary data", Buffer.alloc(50)],
  ["an oversized file", "#".repeat(70_000)],
  ["endless nesting", `${"[".repeat(20_000)}${"]".repeat(20_000)}`],
  ["endless block nesting", `${"- ".repeat(20_000)}a\nb: c`],
  ["a merge of itself", "selection: &a {<<: *a}"],
])("refuses %s", (_name, content) => {
  expect(() => loadWorkspace(content)).toThrow(invalid(".ai/context.yaml"));
});

test("refuses a folder in the file's place", () => {
  expect(scratch({ "repo/.ai/context.yaml/a": "" }).load).toThrow(invalid("not a text file"));
});

test("warnings are few, short and safe for a terminal", () => {
  const keys = Array.from({ length: 50 }, (_, n) => `"\\e[2J\\n${"k".repeat(500)}${n}": 1`);
  const { warnings } = loadWorkspace(keys.join("\n"));
  expect(warnings).toEqual(Array(20).fill(expect.stringMatching(/^\P{Cc}{1,300}$/u)));
});
