import { expect, test } from "vitest";
import { FILES, opened, promptOf, row, soon, useBrowser, violationsOf } from "./browser.js";

useBrowser();

const hitsOf = (page) => page.getByRole("list", { name: "Results" }).locator(".path").allTextContents();
const namesIn = (page, name) =>
  page.getByRole("list", { name }).locator("button > :first-child").allTextContents();

test("results come as one types, in the command's order, and lead to the file, the graph and the prompt", async () => {
  const { page, server } = await opened();
  await page.keyboard.press("/");
  await page.keyboard.type("retry an upload", { delay: 60 });
  await soon(async () =>
    (await server.command("status", "--queries")).queries.map(({ query }) => query),
  ).toEqual(["retry an upload"]);
  const { results } = await server.command("search", "retry an upload");
  await soon(() => hitsOf(page)).toEqual(results.map(({ id }) => id));
  const first = page.locator(".hit").first();
  expect(await first.locator("mark").allTextContents()).toEqual(["retry", "Upload"]);
  expect(await first.locator(".hljs-keyword").allTextContents()).toContain("export");
  expect(await first.getByRole("list", { name: "Found by" }).getByRole("listitem").allTextContents()).toEqual(
    results[0].retrievers,
  );

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("a");
  await page.keyboard.press("Enter");
  await soon(() => namesIn(page, "Callers")).toEqual(["start"]);
  expect(await namesIn(page, "Callees")).toEqual(["backOff"]);
  await first.getByRole("button", { name: /^Score/ }).click();
  const parts = await first.locator("tbody td:last-child").allTextContents();
  expect(parts.reduce((total, text) => total + Number(text), 0)).toBeCloseTo(results[0].score, 1);
  expect(await violationsOf(page)).toEqual([]);

  await page.getByRole("button", { name: /^backOff/ }).click();
  await soon(() => namesIn(page, "Callers")).toEqual(["retryUpload"]);
  await page.goBack();
  await soon(() => namesIn(page, "Callers")).toEqual(["start"]);
  await page.getByLabel("File types").fill("md");
  await soon(() => hitsOf(page)).toEqual(["docs/guide.md:1-3"]);
  await page.getByRole("link", { name: "Compose" }).click();
  await soon(() => promptOf(page)).toContain("return backOff(attempt)");
});

test("a save shows in the results and in the open file", async () => {
  const { page, repo } = await opened();
  await page.keyboard.press("/");
  await page.keyboard.type("refundOrder");
  await page.getByText("Nothing was found").waitFor();
  expect(await violationsOf(page)).toEqual([]);
  repo.write({ "src/refund.ts": "export function refundOrder() {}\n" });
  await page.locator(".hit-open").click();
  const source = page.getByRole("region", { name: "Source" });
  await source.getByText("refundOrder").waitFor();
  repo.write({ "src/refund.ts": "export function refundOrder(inFull) {}\n" });
  await source.getByText("inFull").waitFor();
  repo.write({ ".aiignore": "src/refund.ts" });
  await page.getByRole("alert").getByText(".aiignore").waitFor();
  expect(await source.count()).toBe(0);
});

test("names, contents and commit messages are only ever text", async () => {
  const [name, markup] = [
    "<img src=x onerror=alert(1)>.html",
    "<script>window.marker = 1</script><h4>marker</h4>",
  ];
  const { page, repo, server } = await opened({ [name]: `${markup}\n`, "a\u202egnp.txt": "Reversed.\n" });
  repo.commit({ [name]: `${markup}\n\n` }, `marker ${markup}`);
  await row(page, "a\\\\u202egnp.txt").waitFor();
  await page.getByLabel("Task", { exact: true }).fill(markup);
  await soon(() => promptOf(page)).toContain(`<![CDATA[\n${markup}`);
  await page.goto(`${server.url}/#/search?${new URLSearchParams({ q: "marker", file: name })}`);
  await soon(() => page.getByRole("region", { name: "Source" }).textContent()).toContain(markup);
  await soon(() => hitsOf(page)).toEqual([`${name}:1-2`]);
  await page.getByText(`marker ${markup}`).waitFor();
  expect(await page.locator("main :is(img, script, h4)").count()).toBe(0);
  expect(await page.evaluate(() => window.marker)).toBeUndefined();
});

test("on a phone each view fits the width", async () => {
  const { page, server } = await opened(FILES, { viewport: { width: 360, height: 740 } });
  const views = {
    "compose?task=upload": "Text of the prompt",
    "search?q=upload": "Results",
    "search?file=src/upload.ts&lines=4": "Callers",
    status: "Recent queries",
  };
  for (const [hash, label] of Object.entries(views)) {
    await page.goto(`${server.url}/#/${hash}`);
    await page.getByLabel(label, { exact: true }).waitFor();
    for (const box of ["html", "main"])
      expect(await page.locator(box).evaluate((each) => each.scrollWidth)).toBe(360);
    expect(await violationsOf(page)).toEqual([]);
  }
});
