import { expect, test } from "vitest";
import { folder, newService } from "../support/workspace.js";
import { pathsOf, SITE, useSynonyms } from "./helpers.js";

test("a static model's vectors are kept by text only outside a large run, and are searched either way", async () => {
  useSynonyms();
  const filler = (at) => [`notes${at}.txt`, `note ${at}\n${`${"- ".repeat(45)}\n`.repeat(10_000)}`];
  const large = folder({ ...SITE, ...Object.fromEntries([0, 1, 2, 3, 4].map(filler)) });
  const service = newService();
  await service.index(large.root);
  const found = await service.search(large.root, { query: "navigation", retrievers: ["semantic"] });
  expect(pathsOf(found)[0]).toBe("src/header.tsx");
  expect((await service.index(folder(SITE).root)).embedded).toBe(5);
  expect((await service.index(folder(SITE).root)).embedded).toBe(0);
});
