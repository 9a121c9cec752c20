import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../../src/config/settings-schema.js";
import { loadWorkspace, scratch } from "./scratch.js";

const SAMPLE = 'selection:\n  maxTokens: 9000\n  exclude:\n    - "café/"\n';

test.each([
  ["a byte-order mark", `\ufeff${SAMPLE}`],
  ["CRLF", SAMPLE.replaceAll("\n", "\r\n")],
  ["CR alone", SAMPLE.replaceAll("\n", "\r")],
  ["mixed line ends, and none at the end", SAMPLE.replace("\n", "\r\n").trimEnd()],
  ["tabs after keys and at line ends", SAMPLE.replace(": ", ":\t").replaceAll("\n", "\t\n")],
  ["UTF-16LE", iconv.encode(SAMPLE, "utf-16le", { addBOM: true })],
  ["UTF-16BE", iconv.encode(SAMPLE, "utf-16be", { addBOM: true })],
  ["no-break spaces", SAMPLE.replaceAll(" ", "\u00a0")],
  ["empty keys and items", `${SAMPLE}    -\n  maxFiles:\ncache:\n`],
  ["JSON", '{"$schema": "x", "selection": {"maxTokens": 9000, "exclude": ["café/"]}}'],
  [
    "JSON with tabs and last commas",
    '{\r\n\t"selection": {\r\n\t\t"maxTokens": "9k",\r\n\t\t"exclude": "café/",\r\n\t},\r\n}',
  ],
])("reads a file with %s", (_name, content) => {
  const selection = { ...DEFAULT_SETTINGS.selection, maxTokens: 9000, exclude: ["café/"] };
  expect(loadWorkspace(content)).toEqual({ settings: { ...DEFAULT_SETTINGS, selection }, warnings: [] });
});

test.each(["windows-1252", "utf-16le"])(
  "reads %s without a mark, and says that this is a guess",
  (encoding) => {
    const { settings, warnings } = loadWorkspace(iconv.encode(SAMPLE, encoding));
    expect(settings.selection.exclude).toEqual(["café/"]);
    expect(warnings).toEqual([expect.stringMatching(/^Not valid UTF-8: .ai\/context.yaml \(read as /)]);
  },
);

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
  ["exclude", "\n    private/\n\n    my notes.md", ["private/", "my notes.md"]],
  ["exclude", "[\n    private/\n    build/\n  ]", ["private/", "build/"]],
  ["exclude", "[-old]", ["-old"]],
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
  ["selection:\n  exclude:\n    -private/\n    -build/", /3: .* no space after its dash/],
  ['selection:\n  exclude: "*.snap", "*.csv"', /2: a list has no brackets/],
  ['{\n  // Ours\n  "selection": {"exclude": "private/"}\n}', /2: a comment starts with #/],
  ["selection:\n  maxTokens:9000", /2: selection: expected `key: value` lines/],
  [`cache:\n  maxMemoryMB: ${"9".repeat(400)}`, /2: cache.maxMemoryMB: expected a number/],
  [`\ncache: ${"[".repeat(60)}`, /2: the values are nested too deeply/],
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
  ["Selection:\n  maxTokens: 1", /:1: unknown setting .* Did you mean selection\?/],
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

test("the user's own file is read in the same ways, and its keys are suggested too", () => {
  const text =
    "output:\r\n  secrets: redact\r\n  tokeniser: estimate\r\nembedding:\r\n  maxTokens: 1,000,000\r\n";
  const { settings, warnings } = scratch({ "user.yaml": iconv.encode(text, "utf-16") }).load();
  expect([settings.output.secrets, settings.embedding.maxTokens]).toEqual(["redact", 1e6]);
  expect(warnings).toEqual([expect.stringMatching(/user.yaml:3: .* Did you mean output.tokenizer\?/)]);
});
