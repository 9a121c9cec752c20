import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  buildFixContext,
  buildImplementationContext,
  buildIssueContext,
  buildReviewContext,
  estimateTokens,
  openGit,
} from "../../src/builders.js";
import { folder, functions, packOf, repository, stubs } from "../support/workspace.js";

const rule = (header) => `---\n${header}\n---\n${header} holds\n`;
const GUIDES = {
  "AGENTS.md": "Use tabs.\n",
  "src/AGENTS.md": "Keep it pure.\n",
  "other/AGENTS.md": "Not for src.\n",
  ".github/copilot-instructions.md": "Be brief.\n",
  ".github/instructions/ts.instructions.md": rule('applyTo: "**/*.ts,**/*.tsx"'),
  ".github/instructions/go.instructions.md": rule("applyTo: '**/*.go'"),
  ".cursor/rules/always.mdc": rule("globs:\nalwaysApply: true"),
  ".cursor/rules/bare.mdc": rule("globs: *.py, *.{ts,js}"),
  ".cursor/rules/deep/list.mdc": rule('globs:\n  - "docs/**"\n  - src/**\nalwaysApply: false'),
  ".cursor/rules/huge.mdc": rule(`globs: ${"(".repeat(9000)}`),
  ".cursor/rules/manual.mdc": rule("description: on request\nglobs:\nalwaysApply: false"),
  ".cursor/rules/py.mdc": rule('globs: ["*.py"]'),
  "CONTRIBUTING.md": "Write tests.\n",
};
const FOR_SRC = [
  "AGENTS.md",
  "src/AGENTS.md",
  ".github/copilot-instructions.md",
  ".github/instructions/ts.instructions.md",
  ".cursor/rules/always.mdc",
  ".cursor/rules/bare.mdc",
  ".cursor/rules/deep/list.mdc",
  "CONTRIBUTING.md",
];

test("an implementation has its task, the conventions that apply, the branch and ten commits", async () => {
  const repo = repository({
    ...GUIDES,
    ...stubs("src/cart.ts"),
    ".gitignore": "task.md",
    "task.md": "Round the total in `cart.ts`.\n",
  });
  symlinkSync("AGENTS.md", repo.at("CLAUDE.md"));
  for (let at = 1; at <= 12; at++) repo.commit({}, `Commit ${at}`);
  const { task, conventions, branch, commits, _metadata } = buildImplementationContext(
    "task.md",
    openGit(repo.root),
  );
  expect([task.content, branch, commits.length, commits[0].subject]).toEqual([
    "Round the total in `cart.ts`.\n",
    "main",
    10,
    "Commit 12",
  ]);
  expect(conventions.map(({ path }) => path)).toEqual(FOR_SRC);
  expect(_metadata).toMatchObject({
    truncated: false,
    warnings: [],
    sections: ["task", "conventions", "branch", "commits"],
  });

  const { text } = await packOf(repo, { files: ["src/cart.ts"], conventions: true });
  expect(/<conventions.*<\/conventions>/s.exec(text)[0].match(/(?<=path=")[^"]+/g)).toEqual(FOR_SRC);
  expect((await packOf(repo, { files: ["src/cart.ts"] })).text).not.toContain("Use tabs");
});

test("a task file that is missing, ignored or a link to the outside gives no text, and a note", () => {
  const workspace = folder({
    ".aiignore": "plan.md\nAGENTS.md",
    "plan.md": "HIDDEN",
    "AGENTS.md": "HIDDEN",
    ".env": "HIDDEN",
  });
  const outside = folder({ "x.md": "HIDDEN" }).at("x.md");
  for (const name of ["link.md", "CLAUDE.md"]) symlinkSync(outside, workspace.at(name));
  for (const [name, note] of [
    ["gone.md", "does not exist"],
    ["plan.md", "ignored by .aiignore:1"],
    [".env", "sensitive"],
    ["link.md", "leads out"],
  ]) {
    const result = buildImplementationContext(name, openGit(workspace.root));
    expect(result).toMatchObject({ task: { content: "" }, conventions: [], commits: [] });
    expect(result._metadata.warnings[0]).toContain(note);
    expect(JSON.stringify(result)).not.toContain("HIDDEN");
  }
  expect(buildImplementationContext(outside, openGit(workspace.root)).task.content).toBe("HIDDEN");
});

test("an issue has the files that it mentions, however it writes them", () => {
  const repo = repository().commit({
    ...stubs(
      "src/a.ts",
      "src/b.py",
      "lib/c.go",
      "app/[id]/page.tsx",
      "Dockerfile",
      "x/twin.ts",
      "y/twin.ts",
      "index.html",
    ),
    "long.ts": "line\n".repeat(900),
  });
  const body = `See src/a.ts. Also [b](https://github.com/o/r/blob/main/src/b.py#L1) and (c.go), \`app/[id]/page.tsx\`, the Dockerfile, twin.ts,
https://example.com/index.html, gone.ts and long.ts:700. password = "hunter2hunter2X9"`;
  const { issue, files, commits, _metadata } = buildIssueContext(
    { number: 7, title: "Broken", body, state: "OPEN", labels: [{ name: "bug" }], comments: 2 },
    openGit(repo.root),
  );
  const redacted = body.replace(/"\w+"$/, '"[REDACTED:password]"');
  expect(issue).toMatchObject({ number: 7, body: redacted, state: "open", labels: ["bug"], comments: [] });
  expect(files.map(({ path }) => path)).toEqual([
    "src/a.ts",
    "src/b.py",
    "lib/c.go",
    "app/[id]/page.tsx",
    "Dockerfile",
    "long.ts",
  ]);
  expect(files.at(-1).ranges).toEqual([{ startLine: 690, endLine: 710 }]);
  expect([commits.length, _metadata.warnings]).toEqual([
    1,
    [expect.stringContaining("(issue):2: a possible secret")],
  ]);
  expect(() => buildIssueContext({ number: 7 }, openGit(repo.root))).toThrow(
    "The issue, title: expected text",
  );
});

test("a host's own git is used, under the same ignore rules", () => {
  const file = (path) => ({
    path,
    status: "added",
    additions: 1,
    deletions: 0,
    binary: false,
    hunks: [{ oldStart: 1, newStart: 1, lines: ['+password = "hunter2hunter2X9"'] }],
  });
  const changes = () => ({
    description: "Mine",
    files: [file(".env"), file("a.ts")],
    ignored: 0,
    warnings: [],
    commits: [],
    commitCount: 0,
  });
  const { diff } = buildReviewContext({ root: folder().root, changes }, "main", { secrets: "redact" });
  expect(diff).toMatch(
    /^--- \/dev\/null\n\+\+\+ b\/a.ts\n@@ -0,0 \+1,1 @@\n\+password = "\[REDACTED:[^\n]*\n$/,
  );
});

test("every builder gives plain data within its budget, and says when it cut", () => {
  const repo = repository().commit({
    "AGENTS.md": "A rule.\n".repeat(800),
    "task.md": "Change a.ts\n".repeat(900),
    "a.ts": functions("a", 60),
  });
  repo.write({ "a.ts": functions("b", 60), "c.ts": functions("c", 60) });
  const [git, { root }] = [openGit(repo.root), repo];
  const output = Array.from(
    { length: 300 },
    (_, at) => `a.ts(${at + 1},1): error TS1: wrong number ${at}\n`,
  ).join("");
  const stringsIn = (value) =>
    typeof value === "string"
      ? value
      : Object.values(value ?? {})
          .map(stringsIn)
          .join("");
  const property = fc.property(fc.integer({ min: 300, max: 4000 }), (budget) => {
    for (const result of [
      buildImplementationContext("task.md", git, { budget }),
      buildReviewContext(git, {}, { budget }),
      buildFixContext({ output }, { root, budget }),
      buildIssueContext({ number: 1, title: "a.ts", body: "word ".repeat(5000) }, git, { budget }),
    ]) {
      const { _metadata, ...sections } = result;
      expect(JSON.parse(JSON.stringify(result))).toEqual(result);
      expect(estimateTokens(stringsIn(sections))).toBeLessThanOrEqual(_metadata.estimatedTokens);
      expect(_metadata.estimatedTokens).toBeLessThanOrEqual(budget);
      expect(_metadata.truncated).toBe(true);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 8 });
  expect(() => buildReviewContext(git, {}, { budget: 10 })).toThrow("too small");
});

test("the module loads no database, parser or model", () => {
  const hooks = `export async function load(url, context, next) { process._rawDebug(url); return next(url, context); }`;
  const script = `(await import("node:module")).register(${JSON.stringify(`data:text/javascript,${hooks}`)});
    const { buildReviewContext, openGit } = await import("repobrief/builders");
    buildReviewContext(openGit(${JSON.stringify(repository(stubs("a.ts")).root)}));`;
  const loaded = execFileSync(
    "sh",
    ["-c", '"$0" --input-type=module -e "$1" 2>&1', process.execPath, script],
    { encoding: "utf8" },
  );
  expect(loaded).toContain("dist/builders/review.js");
  expect(loaded).not.toMatch(
    /sqlite|tree-sitter|tokenizers?\/|onnx|dist\/(store|outline|models|indexer|service)\//,
  );
});
