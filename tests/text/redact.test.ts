import fc from "fast-check";
import { expect, test } from "vitest";
import { findSecrets, redactSecrets } from "../../src/secrets/secrets.js";
import { footer, header, KEY_LINES, noise, PHRASE, TOKENS } from "./fake-secrets.js";

test("replaces values and keeps the rest on its lines", () => {
  const text = [`password: "${PHRASE}"`, header(), ...KEY_LINES, footer(), "end"].join("\n");
  expect(redactSecrets(text)).toBe(
    `password: "[REDACTED:password]"\n${"[REDACTED:private-key]\n".repeat(5)}end`,
  );
});

test("any mix of secrets and syntax keeps its line count and ends with no findings", () => {
  const pieces = [
    ...TOKENS.map(([, token]) => token),
    ...["password", "password=", "secret: ", "api_key=", "token=", "Bearer ", "Authorization: ", "x://u:"],
    ...["env('PASSWORD', '", "name: secret\nvalue: ", "ENV A_PWD ", `$${"{pwd:-"}`, "}", "--password "],
    ...["<password>", "</", "[REDACTED:password]", PHRASE, noise(24), header(), footer(), ...KEY_LINES],
    ...'\n\n  ""\'=:@-_,;$/\\]a1',
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 14, size: "max" })
    .map((all) => all.join(""));
  const property = fc.property(texts, (text) => {
    const matches = findSecrets(text);
    for (const [i, { start, line }] of matches.entries()) {
      expect(start).toBeGreaterThanOrEqual(matches[i - 1]?.end ?? 0);
      expect(line).toBe(text.slice(0, start).split("\n").length);
    }
    const redacted = redactSecrets(text);
    expect(findSecrets(redacted)).toEqual([]);
    expect(redacted.split("\n")).toHaveLength(text.split("\n").length);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

// A quadratic scan of any of these would outlast the test's time limit.
test.each([
  "get('pwd','",
  "<pwd>",
  "name: pwd\nvalue: ",
  'variable "pwd" {',
  `$${"{pwd:"}`,
  "pwd ",
  "a",
  " ",
  "-",
  "password=",
  'password="',
  "token=",
  "-eyJ",
  "://a:",
  "Bearer ",
  `${header()}\n`,
])("gets through two megabytes of %j to the secret after them", (unit) => {
  const redacted = redactSecrets(`${unit.repeat(2e6 / unit.length)}\n\npassword: ${PHRASE}`);
  expect(redacted.slice(-30)).toBe("\npassword: [REDACTED:password]");
});

test("a long chain of keys, each of which hides the one before, goes with its line", () => {
  const chain = `AIza${noise(34)}-`.repeat(20_000);
  const key = [header(), ...KEY_LINES, footer()].join("\n");
  expect(redactSecrets(`first\n${chain} ${key}\nlast`)).toBe(
    `first\n[REDACTED:google-api-key]\n${"[REDACTED:private-key]\n".repeat(4)}last`,
  );
});
