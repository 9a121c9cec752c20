import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { grepLines } from "../search/helpers.js";
import { folder, newService } from "../support/workspace.js";

const FILES = {
  "unicode.txt":
    "Été été\nSTRASSE straße STRAẞE\nΣΊΣΥΦΟΣ σίσυφος\nta\u017f\u212a\nİstanbul ıi\n٣٤٥\na\u00a0b\n计算订单运费\n😀\n",
  "crlf.txt": "first end\r\n\r\nsecond end\r\n",
  "no-end.txt": 'run --force\n\n\ta.b "NOT" std::vec\nthe end',
  "marked.txt": "\ufefffirst\n",
  "wide.txt": Buffer.from("\ufefffirst 运费\n", "utf16le"),
  "empty.txt": "",
};
const LITERALS = [
  "",
  "--force",
  "a.b",
  '"NOT"',
  "std::vec",
  "运费",
  "ÉTÉ",
  "straße",
  "σίσυφοσ",
  "task",
  "istanbul",
  "corpus.text(",
];
const REGEXES =
  String.raw`^first end$ ^.$ ^\w+$ \bété\b ^\d+$ a\sb [[:upper:]]{7} ^[[:^ascii:]] \p{Greek}+ \p{Han}{2}
  (?i)TASK (?-i)Été (?-u:\w)té import.*(node:fs|zod) (a+)+$ [\w&&[^a-z]]{9} \x{1F600} end\s+second x*`.split(
    /\s+/,
  );

function ripgrep(root: string, flags: string[], pattern: string): string[] {
  const args = ["--no-config", "--no-ignore", "--crlf", "--sort=path", "-n", ...flags, "-e", pattern, "."];
  const { error, status, stdout, stderr } = spawnSync("rg", args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 1e8,
  });
  if (error) throw new Error("This test needs ripgrep (rg) on the PATH.", { cause: error });
  expect(status, stderr).toBeLessThan(2);
  return stdout
    .split(/\r?\n/)
    .slice(0, -1)
    .map((line) => line.slice("./".length));
}

test.each([false, true])("grep finds the lines that ripgrep finds (ignoreCase: %s)", async (ignoreCase) => {
  const workspace = folder(FILES);
  cpSync(packageFile("src/store"), workspace.at("store"), { recursive: true });
  const service = newService();
  await service.index(workspace.root);
  for (const [regex, patterns] of [
    [false, LITERALS],
    [true, REGEXES],
  ] as const) {
    const flags = [...(regex ? [] : ["-F"]), ...(ignoreCase ? ["-i"] : [])];
    for (const pattern of patterns) {
      const found = await grepLines(service, workspace.root, { pattern, regex, ignoreCase });
      expect.soft(found.sort(), pattern).toEqual(ripgrep(workspace.root, flags, pattern).sort());
    }
  }
});
