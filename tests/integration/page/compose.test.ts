import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { execute, MAIN } from "../programs.js";
import {
  button,
  clipboardAfter,
  FILES,
  opened,
  promptOf,
  row,
  soon,
  useBrowser,
  violationsOf,
} from "./browser.js";

useBrowser();

const TASK = 'retry a user\'s "failed" upload\nafter $DELAY';

async function setMode(page, name, mode) {
  await row(page, name).hover();
  await button(row(page, name), mode).click();
}

test("the preview, the copy, the download, the copied command and a saved selection all give the command's text", async () => {
  const { page, repo, server } = await opened();
  expect(await violationsOf(page)).toEqual([]);
  await setMode(page, "lib", "Code map");
  await setMode(page, "docs", "Off");
  await row(page, "src").getByText("src").click();
  await setMode(page, "main.ts", "Full");
  await page.getByLabel("Phase").selectOption("implement");
  await button(page, "8k").click();
  // At once after the typing, so the copy has to wait for an answer that is not shown yet.
  await page.getByLabel("Task", { exact: true }).fill(TASK);
  const copied = await clipboardAfter(page, () => page.keyboard.press("Control+Enter"));

  const flags = ["--task", TASK, "--phase", "implement", "--budget", "8k"];
  // Without the server's home, so that the command makes its own answer.
  const alone = { cwd: repo.root };
  const { stdout } = await execute(
    process.execPath,
    [MAIN, "pack", "src/main.ts", "--map", "lib", "--exclude", "docs", ...flags],
    alone,
  );
  expect(stdout).toMatch(/<signatures path="lib\/colour.py">.*<file path="src\/upload.ts">/s);
  expect(copied).toBe(stdout);
  await soon(() => promptOf(page)).toBe(stdout);
  expect(await clipboardAfter(page, () => button(page, "Copy").click())).toBe(stdout);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([
    "prompt.xml",
    stdout,
  ]);
  const command = await clipboardAfter(page, () => button(page, "Copy as command").click());
  const script = `repobrief() { "${process.execPath}" "${MAIN}" "$@"; }\n${command}`;
  expect((await execute("sh", ["-c", script])).stdout).toBe(stdout);

  await button(page, "Save").click();
  await page.getByLabel("Name").fill("uploads");
  expect(await violationsOf(page)).toEqual([]);
  await page.keyboard.press("Enter");
  await button(page, "Delete uploads").waitFor();
  const { text, metadata } = await server.command("pack", "--selection", "uploads", ...flags);
  expect(text).toBe(stdout);
  await page.getByText(`${metadata.totalTokens} of 8,000 tokens`).waitFor();
  await page.getByRole("list", { name: "Source" }).getByText("you chose it").waitFor();
  expect(await violationsOf(page)).toEqual([]);

  await page.reload();
  await soon(() => promptOf(page)).toBe(stdout);
  await button(page, "Reset").click();
  await soon(() => promptOf(page)).toContain("guide.md");
  await page.getByLabel("Saved selections").selectOption("uploads");
  await soon(() => promptOf(page)).toBe(stdout);
});

test("a save shows in the prompt and in the tree without a touch, and a wrong budget says what is wrong", async () => {
  const { page, repo } = await opened();
  await setMode(page, "src", "Full");
  await soon(() => promptOf(page)).toContain("2 ** attempt");
  repo.write({ "src/wait.ts": FILES["src/wait.ts"].replace("2 **", "3 **"), "new.txt": "New.\n" });
  await soon(() => promptOf(page)).toContain("3 ** attempt");
  await row(page, "new.txt").waitFor();
  repo.remove("new.txt");
  await row(page, "new.txt").waitFor({ state: "detached" });

  await page.getByLabel("Budget", { exact: true }).fill("lots");
  await soon(() => page.getByRole("alert").textContent()).toMatch(/budget|8k/i);
  expect(await violationsOf(page)).toEqual([]);
});

test("what nearly made it can be added", async () => {
  const step = (at) =>
    `export function retryUpload${at}(attempt) {\n${`  log("retry the upload", attempt, ${at});\n`.repeat(30)}}\n`;
  const { page } = await opened({
    ...FILES,
    "src/steps.js": Array.from({ length: 12 }, (_, at) => step(at)).join("\n"),
  });
  await page.getByLabel("Budget", { exact: true }).fill("1500");
  await page.getByLabel("Task", { exact: true }).fill("retry the upload");
  await page.getByRole("button", { name: /^Nearly made it/ }).click();
  const add = page.getByRole("button", { name: /^Add src\/steps.js#/ }).first();
  const [, at] = /retryUpload(\d+)/.exec(await add.getAttribute("aria-label"));
  expect(await promptOf(page)).not.toContain(step(at));
  await add.click();
  await soon(() => promptOf(page)).toContain(step(at));
});

test("the keyboard alone reaches the last of thousands of rows, of which few exist", async () => {
  const many = Array.from({ length: 3000 }, (_, at) => [
    `many/file${1000 + at}.txt`,
    `Number ${1000 + at}.\n`,
  ]);
  const { page } = await opened(Object.fromEntries(many));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("p", "ArrowDown", "ArrowDown", "ArrowRight");
  await row(page, "file1000.txt").waitFor();
  await press("End", "f");
  await soon(() => promptOf(page)).toContain("Number 3999.");
  expect(await page.getByRole("treeitem").count()).toBeLessThan(100);
  expect(await violationsOf(page)).toEqual([]);

  await press("p");
  await page.keyboard.type("e2345");
  await row(page, "file2345.txt many").waitFor();
  await press("Enter", "Space");
  await soon(() => promptOf(page)).toContain("Number 2345.");
  await press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
  await press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await press("3");
  await page.getByRole("region", { name: "Languages" }).waitFor();
});
