import fc from "fast-check";
import { expect, test } from "vitest";
import { describeIssue } from "../../src/builders/issue-text.js";
import { toIssue } from "../../src/config/issue-schema.js";
import { parseSettings } from "../../src/config/settings-file.js";
import { issueInFile } from "../../src/text/issue-file.js";
import { expectRefusal, jumbled, mutated } from "../text/mutations.js";

const SETTINGS = [
  `# Ours
selection:
  patterns: &all ["src/**", README.md]
  exclude:
    - "*.snap"
    - build/
  unignore: *all
  maxTokens: 100k
  useGitignore: yes
cache: { maxMemoryMB: 1_000, ttlSeconds: 60 }
`,
  `ranking:
  modifiers: { recent: 20 }
  weights:
    rerank: [-1.5, 2]
embedding:
  embedder: openai:small
  url: https://example.com/v1
  queryPrefix: >
    query:
output:
  format: markdown
`,
  '{"selection": {"maxFiles": 100, "exclude": ["a", "b"]}, "reranking": {"always": true}}',
];
const YAML = [
  ...["selection:", "maxTokens: ", "exclude: ", "\n  ", "- ", "? ", "&a ", "*a ", "<<: ", "null", "---\n"],
  ...["!!set ", "!!binary ", "%YAML 1.1\n", "__proto__", ..."\n\t[]{},:\"'|#1x"],
];

test.each([
  ["an edited file", mutated(SETTINGS, YAML)],
  ["any mix of YAML's syntax", jumbled(YAML)],
])("%s gives settings, or a message with a line", (_name, texts) => {
  const located = /^a\.yaml:[1-9]\d*: \P{Cc}+$/u;
  const property = fc.property(texts, (text) => {
    const warn = (message) => expect(message).toMatch(located);
    try {
      const { cache = {} } = parseSettings(text, { name: "a.yaml", owner: "user", warn });
      for (const value of Object.values(cache)) expect(value > 0 && Number.isFinite(value)).toBe(true);
    } catch (error) {
      expectRefusal(error, located);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

const ISSUE = {
  number: 7,
  title: "Totals are off",
  body: "See `src/cart.ts`.\r\n",
  state: "OPEN",
  labels: [{ name: "bug" }, "cart"],
  comments: [{ author: { login: "kim" }, body: "Here too." }],
};
const ISSUES = [
  JSON.stringify(ISSUE),
  JSON.stringify([ISSUE], null, 2),
  "# Totals are off\n\nSee `src/cart.ts`.\n",
];
const JSON_PIECES = [...'{}[]":,\\', "null", "[]", "{}", "//", "/*", "\\ud83d", '"__proto__":'];

test("an edited issue gives an issue, or a message that names its file", () => {
  const property = fc.property(mutated(ISSUES, JSON_PIECES), (text) => {
    try {
      const issue = toIssue(issueInFile(text, "a.txt"), "a.txt");
      expect(describeIssue(issue)).toContain(issue.title);
      expect(issue.body.isWellFormed()).toBe(true);
    } catch (error) {
      expectRefusal(error, /^a\.txt(:[1-9]\d*|, \w+)?: \w/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each(['{"a":', "[", "[},"])("an issue that nests %s without end is refused", (level) => {
  expect(() => issueInFile(`\n${level.repeat(100_000)}`, "a.json")).toThrow(
    expect.objectContaining({ code: "invalid_request", message: expect.stringMatching(/^a\.json:2: /) }),
  );
});
