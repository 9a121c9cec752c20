import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { runCli } from "../../src/cli/program.js";
import { createMatcher } from "../../src/queries/grep/matcher.js";
import { folder, newService, repository } from "../support/workspace.js";
import { footer, header, KEY_LINES } from "../text/fake-secrets.js";
import { grepLines } from "./helpers.js";

const FILES = {
  "a.ts": "function purgeStaleLeases() {}\n\nrun --force\n",
  "docs/b.md": "Été\r\nstale leases\r\nno end",
  "docs/logo.png": Buffer.from([1, 0, 0]),
  "empty.txt": "",
};

test.each([
  [{ pattern: "StaleLeases(" }, ["a.ts:1"]],
  [{ pattern: "stale" }, ["docs/b.md:2"]],
  [{ pattern: "STALE", ignoreCase: true }, ["a.ts:1", "docs/b.md:2"]],
  [{ pattern: "éTÉ", ignoreCase: true }, ["docs/b.md:1"]],
  [{ pattern: ".", ignoreCase: true }, []],
  [{ pattern: "", files: ["a.ts", "empty.txt"] }, ["a.ts:1", "a.ts:2", "a.ts:3"]],
  [{ pattern: "^$", regex: true }, ["a.ts:2"]],
  [{ pattern: "^\\w{3}$", regex: true }, ["docs/b.md:1"]],
  [{ pattern: "(leases|end)$", regex: true }, ["docs/b.md:2", "docs/b.md:3"]],
  [{ pattern: "\\}\\s+run", regex: true }, []],
  [{ pattern: "e", files: ["docs/b.md:3-"] }, ["docs/b.md:3"]],
  [{ pattern: "tale", include: ["*.md"] }, ["docs/b.md:2"]],
  [{ pattern: "tale", excludePatterns: ["docs"] }, ["a.ts:1"]],
])("%j finds %j", async (request, places) => {
  const { matches } = await newService().grep(folder(FILES).root, request);
  expect(matches.map(({ path, line }) => `${path}:${line}`)).toEqual(places);
});

test("it searches decoded text and a notebook's cells, and parses nothing", async () => {
  const cell = { cell_type: "code", source: ["x = 1\n", "# 在庫"], outputs: [{ text: "在庫" }] };
  const { root } = folder({
    "n.ipynb": JSON.stringify({ cells: [cell] }),
    "wide.ts": Buffer.from("\ufeff// 在庫\n", "utf16le"),
  });
  const service = newService();
  expect(await grepLines(service, root, { pattern: "在庫" })).toEqual([
    "n.ipynb:3:# 在庫",
    "wide.ts:1:// 在庫",
  ]);
  expect((await service.getMetrics(root)).filesParsed).toBe(0);
});

test("skipped files are reported where the search reaches them", async () => {
  const [service, { root }] = [newService(), folder(FILES)];
  const skipped = async (files) => (await service.grep(root, { pattern: "x", files })).skipped;
  expect(await skipped(["docs"])).toEqual([{ path: "docs/logo.png", reason: "binary" }]);
  expect(await skipped(["a.ts"])).toEqual([]);
});

test("ignored content is never found, even in a commit or through an older index", async () => {
  const repo = repository().commit({ "vault/x.ts": "zqxhidden\n", "a.ts": "open\n" });
  const service = newService();
  await service.index(repo.root);
  repo.write({ ".aiignore": "vault/", ".env.local": "zqxhidden\n" });
  for (const ref of ["HEAD", undefined])
    expect(await grepLines(service, repo.root, { pattern: "zqxhidden", ref })).toEqual([]);
  expect(await grepLines(service, repo.root, { pattern: "zqxhidden", unignore: ["vault/"] })).toHaveLength(1);
});

test("a secret counts only on a shown line, even in the middle of a key", async () => {
  const { root } = folder({ "a.txt": ["before", header(), ...KEY_LINES, footer(), "after"].join("\n") });
  const service = newService();
  const pattern = KEY_LINES[1].slice(0, 8);
  expect(await service.grep(root, { pattern })).toMatchObject({
    matches: [{ text: "[REDACTED:private-key]" }],
    warnings: [expect.stringContaining("a possible secret")],
  });
  await expect(service.grep(root, { pattern, secrets: "fail" })).rejects.toMatchObject({
    code: "secrets_found",
  });
  const redacted = await grepLines(service, root, { pattern: "", secrets: "redact" });
  expect(redacted.join()).not.toContain(pattern);
  expect(redacted.at(-1)).toBe("a.txt:7:after");
  for (const request of [{ pattern: "after" }, { pattern, filesOnly: true }])
    expect((await service.grep(root, { ...request, secrets: "fail" })).files).toEqual(["a.txt"]);
});

test("a list that is cut says so, and one that just fits does not", async () => {
  const [service, { root }] = [newService(), folder({ a: "x\nx\n", b: "x\n" })];
  expect(await service.grep(root, { pattern: "x", limit: 2 })).toMatchObject({
    files: ["a"],
    truncated: true,
    warnings: [expect.stringContaining("Stopped after 2 matching lines, before b:1")],
  });
  expect(await service.grep(root, { pattern: "x", limit: 3 })).toMatchObject({
    truncated: false,
    warnings: [],
  });
});

test("a reply is bounded in size whatever the limit", async () => {
  const { root } = folder({ [`${"d".repeat(200)}/a`]: "\n".repeat(400_000) });
  const { matches, truncated } = await newService().grep(root, { pattern: "", limit: 1e9 });
  expect([matches.length < 400_000, truncated]).toEqual([true, true]);
});

test.each([
  [{ pattern: "(a", regex: true }, "unclosed group"],
  [{ pattern: "a(?=b)", regex: true }, "look-around"],
  [{ pattern: "a{1000}{1000}", regex: true }, "too large"],
  [{ pattern: "a\\nb", regex: true }, "line end"],
  [{ pattern: "a\nb" }, "line end"],
])("%j is refused with its cause", async (request, cause) => {
  await expect(newService().grep(folder(FILES).root, request)).rejects.toMatchObject({
    code: "invalid_request",
    message: expect.stringContaining(cause),
  });
});

test.each(["(a+)+$", "(a|aa)*b", "(.*a){20}$"])(
  "%s finishes, though it would backtrack for ever",
  async (pattern) => {
    const { root } = folder({ a: `${"a".repeat(200_000)}!\n` });
    expect(await grepLines(newService(), root, { pattern, regex: true })).toEqual([]);
  },
);

/** Minutes of work: the pattern has too many states to cache, and each character visits them all. */
const SLOW = { text: "[01]*1[01]{5000}2", regex: true, ignoreCase: false };
const BITS = Array.from({ length: 200_000 }, (_, index) => index.toString(2)).join("");

test("an abort stops the engine in the middle of a line", async () => {
  const call = newService().grep(
    folder({ a: BITS }).root,
    { pattern: SLOW.text, regex: true },
    { signal: AbortSignal.timeout(1500) },
  );
  await expect(call).rejects.toMatchObject({ name: "TimeoutError" });
});

test("so does its deadline", async () => {
  const matcher = createMatcher(SLOW, undefined, (characters) => (characters > 1000 ? 100 : 60_000));
  await matcher.compile();
  await expect(matcher.search([{ text: BITS }], 1)).rejects.toMatchObject({ code: "search_failed" });
  await matcher.close();
});

test.each([
  [["leases"], 0, "docs/b.md:2:stale leases\n"],
  [["-il", "leases"], 0, "a.ts\ndocs/b.md\n"],
  [["--", "--force", "a.ts"], 0, "a.ts:3:run --force\n"],
  [["--", "-q"], 1, ""],
  [["--regex", "("], 2, ""],
  [["x", "missing.ts"], 2, ""],
  [[], 2, ""],
])("the command with %j exits %i", async (args, code, printed) => {
  let stdout = "";
  const exitCode = await runCli(["-C", folder(FILES).root, "grep", ...args], {
    stdin: Readable.from([]),
    stdout: { write: (text) => (stdout += text) },
    stderr: { write: () => true },
    env: {},
  });
  expect([exitCode, stdout]).toEqual([code, printed]);
});
