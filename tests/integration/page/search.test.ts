import { expect, test } from "vitest";
import {
  button,
  choicesOf,
  FILES,
  opened,
  promptOf,
  row,
  show,
  soon,
  useBrowser,
  useServer,
  violationsOf,
} from "./browser.js";

useBrowser();
const open = useServer();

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
  const { page, repo } = await open();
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
  const { page, repo, linkTo } = await open({ [name]: `${markup}\n`, "a\u202egnp.txt": "Reversed.\n" });
  repo.commit({ [name]: `${markup}\n\n` }, `marker ${markup}`);
  await row(page, "a\\\\u202egnp.txt").waitFor();
  await page.getByLabel("Task", { exact: true }).fill(markup);
  await soon(() => promptOf(page)).toContain(`<![CDATA[\n${markup}`);
  await page.goto(linkTo("search", { q: "marker", file: name }));
  await soon(() => page.getByRole("region", { name: "Source" }).textContent()).toContain(markup);
  await soon(() => hitsOf(page)).toEqual([`${name}:1-2`]);
  await page.getByText(`marker ${markup}`).waitFor();
  expect(await page.locator("main :is(img, script, h4)").count()).toBe(0);
  expect(await page.evaluate(() => window.marker)).toBeUndefined();
});

test("on a phone each view fits the width", async () => {
  const { page, linkTo } = await open(FILES, { viewport: { width: 360, height: 740 } });
  const views = {
    "compose?task=upload": "Text of the prompt",
    "search?q=upload": "Results",
    "search?file=src/upload.ts&lines=4": "Callers",
    status: "Recent queries",
    "review?changes=commit": "Text of the prompt",
  };
  for (const [hash, label] of Object.entries(views)) {
    const [view, query] = hash.split("?");
    await page.goto(linkTo(view, Object.fromEntries(new URLSearchParams(query))));
    await page.getByLabel(label, { exact: true }).waitFor();
    for (const box of ["html", "main"])
      expect(await page.locator(box).evaluate((each) => each.scrollWidth)).toBe(360);
    expect(await violationsOf(page)).toEqual([]);
  }
  // The status is wider while the index is being built.
  await page.locator(".pulse").evaluate((each) => each.style.setProperty("width", "40px"));
  expect(await page.locator("html").evaluate((each) => each.scrollWidth)).toBe(360);
});

const filler = (name, count) => Array.from({ length: count }, (_, at) => `  ${name}(${at});\n`).join("");
const CODE = {
  "src/kinds.js":
    "export const isDate = (value) => kindOf(value) === 1;\nexport function kindOf(value) {\n  return typeof value;\n}\nexport const api = { load() {} };\nfunction one() {} function two() {}\n",
  "src/use.js": `import { kindOf } from "./kinds.js";\nexport function check(value) {\n  const named = kindOf;\n${filler("log", 45)}  kindOf(value);\n  const hasChanged = kindOf(named);\n}\nexport function main() {\n  check(1);\n}\n`,
  "src/shapes.ts":
    "export interface Shape {\n  area(): number;\n}\nexport class Square implements Shape {\n  area() {\n    return 1;\n  }\n}\n",
  "docs/kinds.md": "# Kinds\n\nCall `kindOf(value)`.\n",
};

/** The numbers of the lines that are in view. */
const linesInView = (page) =>
  page.getByRole("region", { name: "Source" }).evaluate((box) => {
    const { top, bottom } = box.getBoundingClientRect();
    return [...box.querySelectorAll(".line-number")]
      .filter(
        (line) =>
          line.getBoundingClientRect().top >= top && line.getBoundingClientRect().bottom <= bottom + 1,
      )
      .map((line) => Number(line.textContent));
  });

test("Enter opens the best hit when it comes, on the symbol that was searched for, and any symbol can be picked", async () => {
  const { page } = await open(CODE);
  await page.keyboard.press("/");
  await page.keyboard.type("kindOf\n");
  await button(page, "Add symbol: src/kinds.js#kindOf").click();
  await soon(() => namesIn(page, "Callers")).toEqual(["isDate", "check"]);
  for (const name of ["api", "api.load", "two", "one"]) {
    await page.getByLabel("Symbol", { exact: true }).selectOption(name);
    await button(page, `Add symbol: src/kinds.js#${name}`).waitFor();
  }
  await page.getByLabel("Folder").fill("/docs, lib");
  await soon(() => hitsOf(page)).toEqual(["docs/kinds.md:1-3"]);
  await button(page, "Clear the filters").click();
  await soon(() => hitsOf(page)).toContain("src/kinds.js:1-6");
});

test("a hit and a caller open on their lines, each call can be reached, and an edit does not move the text", async () => {
  const { page, repo, linkTo } = await open(CODE);
  await page.keyboard.press("/");
  await page.keyboard.type("when is hasChanged set\n");
  await page.getByRole("list", { name: "Callers" }).waitFor();
  await soon(() => linesInView(page)).toContain(50);

  const chosen = () => page.locator("[data-chosen] .line-number").allTextContents();
  await page.goto(linkTo("search", { file: "src/kinds.js", symbol: "kindOf" }));
  await page.getByRole("button", { name: /^check .*2 calls/ }).click();
  await soon(() => namesIn(page, "Callers")).toEqual(["main"]);
  expect([await chosen(), (await linesInView(page)).includes(49)]).toEqual([["49"], true]);
  await page.goBack();
  await page.getByRole("button", { name: /^Call sites/ }).click();
  const sites = page.getByRole("list", { name: "Call sites" }).locator(".path");
  await soon(() => sites.allTextContents()).toEqual([
    "src/kinds.js:1 · isDate",
    "src/use.js:49 · check",
    "src/use.js:50 · check",
    "src/use.js:3 · check · use",
  ]);
  await sites.nth(2).click();
  await soon(chosen).toEqual(["50"]);

  const [first] = await linesInView(page);
  repo.write({ "src/use.js": `${filler("// log", 30)}${CODE["src/use.js"]}` });
  await soon(chosen).toEqual(["80"]);
  await soon(async () => (await linesInView(page))[0]).toBe(first + 30);
});

test("implementations are listed, and a trace is a chain that can be added", async () => {
  const { page, linkTo } = await open(CODE);
  await page.goto(linkTo("search", { file: "src/shapes.ts", symbol: "Shape.area" }));
  await page.getByRole("button", { name: /^Implementations/ }).click();
  await page.getByRole("list", { name: "Implementations" }).getByText("Square.area").waitFor();
  await page.goto(linkTo("search", { file: "src/use.js", symbol: "main", panel: "trace", to: "kindOf" }));
  await button(page, "Add all").click();
  expect(await violationsOf(page)).toEqual([]);
  await show(page, "Compose");
  expect(await choicesOf(page)).toEqual(["src/use.js#main", "src/use.js#check", "src/kinds.js#kindOf"]);
});

test("a query that is edited in its middle is one recent search", async () => {
  const { page } = await open();
  await page.keyboard.press("/");
  for (const query of ["retry upload", "retry a upload", "retry an upload"]) {
    const answered = page.waitForResponse(/context\.search/);
    await page.getByLabel("Search the code").fill(query);
    await answered;
  }
  await show(page, "Status");
  await soon(() => page.locator("button.query").allInnerTexts()).toEqual(["retry an upload"]);
});
