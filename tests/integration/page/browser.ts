import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { repository } from "../../support/workspace.js";
import { serve } from "../programs.js";

const PATIENCE_MS = 30_000;

export const FILES = {
  "src/upload.ts":
    "import { backOff } from './wait';\n\n/** Sends it again after a failure. */\nexport function retryUpload(attempt: number) {\n  return backOff(attempt);\n}\n",
  "src/wait.ts": "export function backOff(attempt: number) {\n  return 2 ** attempt;\n}\n",
  "src/main.ts":
    "import { retryUpload } from './upload';\n\nexport function start() {\n  retryUpload(1);\n}\n",
  "lib/colour.py": "def blend(first, second):\n    return (first + second) / 2\n",
  "docs/guide.md": "# Guide\n\nAn upload is retried three times.\n",
  "logo.bin": Buffer.from([0, 1, 2, 0]),
};

let browser: Browser;

/** Call it once in a test file. */
export function useBrowser() {
  beforeAll(async () => {
    const found = ["chromium", "chromium-browser", "google-chrome"]
      .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
      .find(existsSync);
    const executablePath = process.env.CHROMIUM ?? found;
    if (!executablePath) throw new Error("Chromium is not on the PATH. Install it, or name it in CHROMIUM.");
    browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  });
  afterAll(() => browser?.close());
}

/** A tab of a new profile. The test fails if the page throws, breaks its policy or asks another site for anything. */
export async function visit(link: string, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 860 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => new URL(request.url()).origin !== new URL(link).origin && faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(link);
  return page;
}

/** A served repository, and a tab that is signed in to it. */
export async function opened(files = FILES, options = {}) {
  const repo = repository().commit(files);
  const server = await serve(repo.root);
  const page = await visit(`${server.url}/#token=${server.token}`, options);
  await page.getByRole("tree").waitFor();
  return { repo, server, page };
}

export const soon = (read) => expect.poll(read, { timeout: PATIENCE_MS });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const row = (page: Page, name) => page.getByRole("treeitem", { name: new RegExp(`^${name} \\(`) });
export const promptOf = (page: Page) => page.getByLabel("Text of the prompt").textContent();

export async function clipboardAfter(page: Page, action) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await action();
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await soon(read).not.toBe("");
  return read();
}

/** What axe finds serious or critical, in both themes. */
export async function violationsOf(page: Page) {
  await page.evaluate(axe.source);
  const found = [];
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    // It would fetch the style sheets again, by a way that the page's policy forbids.
    const { violations, passes } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    expect(passes.map(({ id }) => id)).toContain("color-contrast");
    for (const { id, nodes } of violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    ))
      found.push(...nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`));
  }
  return found.slice(0, 5);
}
