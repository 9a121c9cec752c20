import { readdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { runNow } from "../../src/core/steps.js";
import { FileLinks, LISTS } from "../../src/graph/file-links.js";
import { KeyIndex, paginate } from "../../src/graph/key-index.js";
import { IndexFolder } from "../../src/store/index-folder.js";
import { tempFolder } from "../support/workspace.js";
import { link } from "./helpers.js";

const numbers = (length, valueAt) => Int32Array.from({ length }, (_, at) => valueAt(at));

test("spilled links read as before, from a file that has no name", () => {
  const folder = new IndexFolder(tempFolder());
  onTestFinished(() => folder.close());
  const scratch = folder.openScratch();
  const rows = [1, 2].map((id) => {
    const lists = Object.fromEntries(LISTS.map((name, at) => [name, numbers(at * 9, (n) => n * id - at)]));
    const links = new FileLinks({ id, path: `${id}.ts`, namespace: 0, symbolCount: 0 }, lists);
    links.spill(scratch);
    return { lists, links };
  });
  for (const { lists, links } of rows)
    for (const name of LISTS) expect(links.list(name)).toEqual(lists[name]);
  expect(readdirSync(folder.path)).toEqual([]);
  folder.close();
  expect(() => rows[0].links.list("targets")).toThrow();
});

test.each([1, 10_000, 1e9])(
  "a reverse index that is filled %d bytes at a time has every entry, in order",
  (bytes) => {
    const ids = numbers(300, (row) => 1000 - row);
    // Items of three numbers, of which an entry keeps two.
    const itemsAt = (row) => numbers((row % 20) * 3, (at) => (at % 3 === 0 ? ((row * at) % 97) - 40 : at));
    const expected = new Map();
    for (const [row, id] of ids.entries())
      for (let at = 0, items = itemsAt(row); at < items.length; at += 3)
        expected.set(items[at], [...(expected.get(items[at]) ?? []), id, items[at + 1]]);

    const pages = [];
    runNow(paginate({ ids, itemsAt, itemWidth: 3, entryWidth: 3 }, (page) => pages.push(page), bytes));
    expect(new Set(pages.map(({ buffer }) => buffer)).size > 1).toBe(bytes < 1e9);
    const index = new KeyIndex(pages);
    for (const [key, entries] of expected) {
      const [page, bucket, found] = [index.pageOf(key), index.bucketIn(key), []];
      for (let at = page[bucket]; at < page[bucket + 1]; at += 3)
        if (page[at] === key) found.push(page[at + 1], page[at + 2]);
      expect(found).toEqual(entries);
    }
  },
);

test("a Go name that many platforms define is linked from one outline, with each variant's kind", async () => {
  const files = {
    "go.mod": "module m\n",
    "sys/h_darwin.go": "package sys\nconst Other = 1\ntype Handle int\n",
    "sys/h_linux.go": "package sys\ntype Handle int\n",
    "sys/h_windows.go": "package sys\nconst Handle = 1\n",
    "main.go": 'package main\nimport "m/sys"\nvar _ sys.Handle\n',
  };
  const fresh = await link(files);
  const edited = await link({ ...files, "main.go": `${files["main.go"]}// Edited.\n` }, fresh.links);
  for (const { mentions } of [fresh, edited])
    expect(await mentions("main.go")).toEqual([
      "type sys/h_linux.go#Handle",
      "type sys/h_darwin.go#Handle?",
      "use sys/h_windows.go#Handle?",
    ]);
  expect(edited.read).toEqual(["main.go", "sys/h_linux.go"]);
});
