import { expect, onTestFinished, test, vi } from "vitest";
import { LocalCorpus } from "../../src/indexer/local-corpus.js";
import { searchIn } from "../search/shop.js";
import { folder, functions, newService, stubs } from "../support/workspace.js";

const measureOf = (result, signal: string) =>
  result?.signals.find(({ name }) => name === signal)?.measure ?? 0;

function refunds() {
  return folder(
    Object.fromEntries(
      Array.from({ length: 60 }, (_, at) => [
        `src/part${at}.ts`,
        functions(`refund${"Late".repeat(at % 4)}`, 1 + (at % 13)),
      ]),
    ),
  );
}

test("a search reads no outline, and only the text of the files that it follows or shows", async () => {
  const [workspace, service] = [refunds(), newService()];
  const search = () => searchIn(workspace, "where is a late refund doubled", { limit: 3 }, service);
  await search();
  const [outlines, text] = [
    vi.spyOn(LocalCorpus.prototype, "outlines"),
    vi.spyOn(LocalCorpus.prototype, "text"),
  ];
  onTestFinished(() => void vi.restoreAllMocks());
  expect((await search()).results).toHaveLength(3);
  expect(outlines).not.toHaveBeenCalled();
  expect(text.mock.calls.length).toBeLessThanOrEqual(8 + 3);
});

test("a short list of results is the start of the whole ranking", async () => {
  const [workspace, service] = [refunds(), newService()];
  const search = async (limit: number) =>
    (await searchIn(workspace, "late refund", { limit, tokenBudget: 1_000_000 }, service)).results;
  const all = await search(1000);
  expect(new Set(all.map(({ path }) => path)).size).toBe(50);
  for (const limit of [1, 7, 55]) expect(await search(limit)).toEqual(all.slice(0, limit));
});

test.each([
  ["auth", "authentication_rules.ts", 1 / 2],
  ["authentication", "auth_rules.ts", 1 / 2],
  ["auth authentication authority", "authentication_auth_rules_cache.ts", 2 / 4],
  ["io", "io_ion.ts", 1 / 2],
  ["author", "authentic_rules.ts", 0],
])("%s has its share of the name %s", async (query, path, share) => {
  const { results } = await searchIn(folder({ [path]: `// ${query}\n` }), query);
  expect(results).toHaveLength(1);
  expect(measureOf(results[0], "name-parts")).toBeCloseTo(share);
});

test("paths are weighed by the files in scope alone", async () => {
  const inside = stubs("shop/cart.ts", "shop/tax.ts", "shop/tax_rate.ts");
  const measures = async (files) => {
    const { results } = await searchIn(folder(files), "cart tax", { filters: { directories: ["shop"] } });
    return Object.fromEntries(results.map((result) => [result.path, measureOf(result, "path")]));
  };
  const alone = await measures(inside);
  expect(alone["shop/cart.ts"]).toBeGreaterThan(alone["shop/tax.ts"]);
  expect(await measures({ ...inside, ...stubs("a/b/cart.ts", "c/cart.ts", "d/cart.ts") })).toEqual(alone);
});
