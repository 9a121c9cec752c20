import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { parseSettings } from "../../src/config/settings-file.js";
import { DEFAULT_SETTINGS } from "../../src/config/settings-schema.js";
import { loadWorkspace, scratch } from "./scratch.js";

const SAMPLE = 'selection:\n  maxTokens: 9000\n  exclude:\n    - "café/"\n';

test.each([
  ["a byte-order mark", `\ufeff${SAMPLE}`],
  ["CRLF", SAMPLE.replaceAll("\n", "\r\n")],
  ["UTF-16LE", iconv.encode(SAMPLE, "utf-16le", { addBOM: true })],
  ["UTF-16BE", iconv.encode(SAMPLE, "utf-16be", { addBOM: true })],
  ["Windows-1252", iconv.encode(SAMPLE, "windows-1252")],
  ["no-break spaces", SAMPLE.replaceAll(" ", "\u00a0")],
  ["empty keys and items", `${SAMPLE}    -\n  maxFiles:\ncache:\n`],
  ["JSON", '{"$schema": "x", "selection": {"maxTokens": 9000, "exclude": ["café/"]}}'],
])("reads a file with %s", (_name, content) => {
  const selection = { ...DEFAULT_SETTINGS.selection, maxTokens: 9000, exclude: ["café/"] };
  expect(loadWorkspace(content)).toEqual({ settings: { ...DEFAULT_SETTINGS, selection }, warnings: [] });
});

test.each(["", "\ufeff", "\n\n", "# nothing\n", "---\n"])("%j sets nothing", (content) => {
  expect(loadWorkspace(content)).toEqual({ settings: DEFAULT_SETTINGS, warnings: [] });
});

test.each([
  ...["100k", "100 K", "100,000", "100_000", "100 000", '"100000"', "0.1M"].map((text) => [
    "maxTokens",
    text,
    1e5,
  ]),
  ["maxTokens", "Standard", 16_000],
  ["maxTokens", "none", Number.POSITIVE_INFINITY],
  ["maxFiles", "010", 10],
  ...["false", "No", "off", '"false"'].map((text) => ["useGitignore", text, false]),
  ["patterns", "src/**", ["src/**"]],
  ["patterns", "src/*.{ts,js}, README.md", ["src/*.{ts,js}", "README.md"]],
  ["exclude", "|\n    *.snap\n    build/", ["*.snap", "build/"]],
  ["exclude", '[no, 007, 2024-01-01, "a,b"]', ["no", "007", "2024-01-01", "a,b"]],
])("reads %s: %s", (key, text, value) => {
  expect(loadWorkspace(`selection:\n  ${key}: ${text}\n`).settings.selection[key]).toEqual(value);
});

test.each([
  ["selection:\n  maxTokens: lots", /2: selection.maxTokens: expected a number of tokens .* got "lots"/],
  ["selection:\n  maxTokens: 100.000", /2: selection.maxTokens: .* got "100.000"/],
  ["selection:\n  maxFiles: -1", /2: selection.maxFiles: expected a whole number/],
  ["selection:\n  useGitignore: maybe", /2: selection.useGitignore: expected true or false/],
  ["selection:\n  exclude: {a: b}", /2: selection.exclude: expected text or a list/],
  ["cache:\n  ttlSeconds: 5m", /2: cache.ttlSeconds: .* without a unit/],
  ["cache:\n  maxMemoryMB: 100MB", /2: cache.maxMemoryMB: .* without a unit/],
  ["\ncache: 5", /2: cache: expected `key: value` lines/],
  ["# files\n- src\n- lib", /2: settings: expected `key: value` lines/],
  ["selection:\n\tmaxFiles: 1", /2: a tab/],
  ["selection:\n  exclude:\n    - *.snap", /3: \*.snap is not valid YAML/],
  ["selection:\n  exclude:\n    - !keep.ts", /3: .*!keep.ts/],
  ["selection:\n  exclude: “build/”", /2: curly quotes/],
  ["cache: {}\ncache: {}", /2: .*unique/],
  ["cache: {}\n---\ncache: {}", /2: a second YAML document/],
  ["```yaml\ncache: {}\n```", /1: a Markdown code fence/],
])("refuses %j with its line and cause", (content, cause) => {
  const message = expect.stringMatching(new RegExp(`^.ai/context.yaml:${cause.source}`));
  expect(() => loadWorkspace(content)).toThrow(
    expect.objectContaining({ code: "invalid_settings", message }),
  );
});

test.each([
  ["selection:\n  max_tokens: 1", /:2: unknown setting .* Did you mean selection.maxTokens\?/],
  ["selecton:\n  maxTokens: 1", /:1: unknown setting .* Did you mean selection\?/],
  ["maxTokens: 1", /:1: unknown setting .* Did you mean selection.maxTokens\?/],
  ["selection.maxTokens: 1", /:1: .* write selection: and, indented on the next line, maxTokens:/],
  ["selection:\n  unignore: .env", /:2: selection.unignore is not used: only your own/],
  ["output:\n  secrets: redact", /:1: output is not used: only your own/],
  ["__proto__:\n  maxTokens: 1", /:1: unknown setting __proto__/],
])("warns of %j and does not use it", (content, warning) => {
  expect(loadWorkspace(content)).toEqual({
    settings: DEFAULT_SETTINGS,
    warnings: [expect.stringMatching(warning)],
  });
});

test.each(["html", "&self [*self]"])("lists the choices for format: %s", (value) => {
  const { load } = scratch({ "user.yaml": `output:\n  format: ${value}` });
  expect(load).toThrow("user.yaml:2: output.format: expected one of xml, markdown, plain");
});

test("any mix of YAML's syntax gives settings or a message with a line", () => {
  const pieces = [
    "selection:",
    "maxTokens: ",
    "exclude: ",
    "\n  ",
    "- ",
    "? ",
    "&a ",
    "*a ",
    "<<: ",
    "!!set ",
    "null",
    "---\n",
    "%YAML 1.1\n",
    ..."\n\t[]{},:\"'|#1x",
  ];
  const property = fc.property(
    fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: "max" }),
    (parts) => {
      const warn = (message) => expect(message).toMatch(/^a.yaml:[1-9]/);
      try {
        expect(parseSettings(parts.join(""), { name: "a.yaml", owner: "user", warn })).toBeTypeOf("object");
      } catch (error) {
        expect(error).toMatchObject({
          code: "invalid_settings",
          message: expect.stringMatching(/^a.yaml:[1-9]/),
        });
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
