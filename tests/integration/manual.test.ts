import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { declareProgram } from "../../src/cli/program.js";
import { streams } from "../cli/helpers.js";
import { PAGES, textOf } from "../docs/pages.js";
import { folder, repository } from "../support/workspace.js";
import { execute, MAIN, serve } from "./programs.js";

/** Every line of a shell's block that uses the command, in order. */
const LINES = [
  ...new Set(
    PAGES.flatMap((page) => [...textOf(page).matchAll(/^```(?:sh|console)\n(.*?)^```/gms)])
      .flatMap(([, code]) => code.split("\n"))
      .map((line) => line.replace(/^\$ |\s+# .*/g, ""))
      .filter((line) => /(^|[ (])repobrief [a-z]/.test(line)),
  ),
];
/** What needs a service, a desktop or a tool that other tests bring. Only its flags are checked here. */
const NEEDS_MORE =
  /repobrief (serve|team|issue \d|issues sync|completions)|--team|--repo |--remote |^(gh|cargo|npx) /;

/** It has what the examples name. */
function project() {
  const repo = repository().commit({
    ".gitignore": "dist/\n",
    "dist/index.js": "",
    "package.json": JSON.stringify({ scripts: { test: "node fail.js" } }),
    "fail.js": 'throw new Error("todo: --force");\n',
    "main.go": "package main // TODO\n",
    "bug.md": "Uploads are not retried\n\nSee src/upload.ts.\n",
    "docs/guide.md": "# Guide\n",
    "src/api/generated/types.ts": "export type Page = number;\n",
    "src/api/routes.ts": "export function listPages() {}\n",
    "src/orders.ts": `import express from "express";
const app = express();
class Store {
  keep() {}
}
function sendReceiptEmail() {}
function place() {
  new Store().keep();
  sendReceiptEmail();
}
export function submitOrder() {
  place();
}
app.post("/api/orders", submitOrder);
app.post("/api/send", sendReceiptEmail);
export class CommentController {
  savePageComment() {}
}
`,
    "src/cart.ts": "export class Cart {\n  add() {}\n}\n",
    "src/queue.ts": `export class Queue {\n  push() {}\n}\n${"// More.\n".repeat(120)}`,
    "src/upload.ts":
      'import { Queue } from "./queue";\nexport function retry() {\n  new Queue().push();\n}\n',
  });
  for (const path of ["src/segments.ts", "server/notification-providers/twilio.js", "src/a.ts", "src/b.ts"])
    repo.commit({ [path]: `export const name = "${path}";\n` });
  repo.git("tag", "v1.0.0");
  return repo.write({ "src/cart.ts": "export class Cart {\n  add(item) {}\n}\n" });
}

test("every command that the manual shows runs as written", { timeout: 300_000 }, async () => {
  const { root } = project();
  const bin = folder({ repobrief: `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' "$@"\n` });
  chmodSync(bin.at("repobrief"), 0o755);
  // With a server they take a fraction of the time.
  const { env } = await serve(root, {
    PATH: bin.root + delimiter + process.env.PATH,
    REPOBRIEF_BACKGROUND: "on",
  });
  // `setup --global` must not reach the developer's own agents.
  const user = folder({ ".claude/settings.json": "{}" });
  const ofUser = {
    ...{ HOME: user.root, GEMINI_CLI_HOME: user.root, XDG_CONFIG_HOME: user.at(".config") },
    ...{ CLAUDE_CONFIG_DIR: user.at(".claude"), CODEX_HOME: user.at(".codex") },
  };
  const lines = LINES.filter((line) => !NEEDS_MORE.test(line));
  expect(lines.length).toBeGreaterThan(30);
  for (const line of lines) {
    const { stderr } = await execute("bash", ["-o", "pipefail", "-c", line.replace(" --copy", "")], {
      cwd: root,
      env: line.includes("repobrief setup") ? { ...env, ...ofUser } : env,
    });
    expect(stderr, line).not.toContain("error:");
  }
});

test("the others have only flags and arguments that their commands take", async () => {
  const lines = LINES.filter((line) => NEEDS_MORE.test(line) || line.includes("--copy"));
  expect(lines.length).toBeGreaterThan(10);
  for (const line of lines) {
    const [, own] = /repobrief ([^|)>]*)/.exec(line);
    const args = own.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^["']|["']$/g, ""));
    await expect(declareProgram(streams()).parseAsync(args, { from: "user" }), line).resolves.toBeDefined();
  }
});
