import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";

const read = (path: string) => readFileSync(packageFile(path), "utf8");
const linesOf = (path: string) => read(`tests/release/${path}`).trimEnd().split("\n");

/** Splits a line of `surface.txt`, such as `request search.limit?: number,string`. */
function parse(line: string) {
  const [, kind, name, mark, type = ""] = /^(\w+) \.?(.*?)(\?)?(?:: (.*))?$/.exec(line);
  return { kind, name, isOptional: mark !== undefined, types: type.split(/\||,| or /) };
}

/** A field may gain types and choices. An input may become optional, and a reply's field certain. */
function keeps(now, released) {
  const isStillUsable =
    released.kind === "reply"
      ? released.isOptional || !now.isOptional
      : now.isOptional || !released.isOptional;
  return isStillUsable && released.types.every((type) => now.types.includes(type));
}

/** The released names that are gone or narrower, and that no line of the changelog calls removed. */
function unannounced(released: string[], current: string[], changes: string): string[] {
  const today = new Map(current.map(parse).map((entry) => [`${entry.kind} ${entry.name}`, entry]));
  const announced = changes
    .split("\n")
    .filter((line) => /\bremoved\b/i.test(line))
    .flatMap((line) => Array.from(line.matchAll(/`([^`]+)`/g), ([, name]) => name));
  // Naming a command or an object covers its flags or fields.
  const isAnnounced = (name) =>
    announced.some((each) => name.startsWith(each) && /^($|[ .[])/.test(name.slice(each.length)));
  return released.map(parse).flatMap((entry) => {
    const now = today.get(`${entry.kind} ${entry.name}`);
    return (now && keeps(now, entry)) || isAnnounced(entry.name) ? [] : entry.name;
  });
}

// surface.test.ts keeps `surface.txt` equal to the code.
test.each(readdirSync(packageFile("tests/release/surfaces")))(
  "every name in %s is kept, or CHANGELOG.md says that it was removed",
  (file) => {
    const sections = read("CHANGELOG.md").split(`\n## ${file.replace(".txt", "")}`);
    expect(sections).toHaveLength(2);
    expect(unannounced(linesOf(`surfaces/${file}`), linesOf("surface.txt"), sections[0])).toEqual([]);
  },
);

test.each([
  ["a lost flag", "command pack --copy", "command pack", "", ["pack --copy"]],
  [
    "a lost choice",
    "setting .output.format?: xml|plain",
    "setting .output.format?: xml",
    "",
    ["output.format"],
  ],
  ["a new choice", "request a.b?: x", "request a.b?: x|y", "", []],
  ["an input that is now required", "request a.b?: x", "request a.b: x", "", ["a.b"]],
  ["a reply's field that may now be missing", "reply a.b: x", "reply a.b?: x", "", ["a.b"]],
  ["an announced removal", "command pack --copy", "command pack", "`pack --copy` is removed.", []],
  ["the flag of a removed command", "command pack --copy", "command map", "`pack` is removed.", []],
  ["a mere mention", "command pack --copy", "command pack", "`pack --copy` is faster.", ["pack --copy"]],
  ["the removal of a similar name", "method getFileMap", "method a", "`getFile` is removed.", ["getFileMap"]],
])("the check of names judges %s", (_, released, current, changes, expected) => {
  expect(unannounced([released], [current], changes)).toEqual(expected);
});
