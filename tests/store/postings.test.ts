import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../src/core/clock.js";
import { analyse } from "../../src/indexer/analyse.js";
import { parseQuery } from "../../src/retrieve/query/query.js";
import { withDatabase } from "../../src/store/database.js";
import { layoutOf } from "../../src/store/layout.js";
import { decodeBlock, encodeBlocks } from "../../src/store/postings/blocks.js";
import { Store } from "../../src/store/store.js";
import { Writers } from "../../src/store/writers.js";
import { WRITES } from "../../src/store/writes.js";
import { tempFolder } from "../support/workspace.js";

function newIndex() {
  const layout = layoutOf(tempFolder(), "/workspace");
  WRITES.prepare(layout, "1");
  const store = new Store(layout, systemClock, new Writers());
  onTestFinished(() => store.close());
  return {
    async add(texts) {
      const job = { encoding: "utf-8", grammar: "typescript", deadlineMs: 10_000, wantTerms: true };
      const contents = [];
      for (const key of texts)
        contents.push({ key, ...(await analyse({ ...job, bytes: Buffer.from(key) })).terms });
      WRITES.addContents(layout, contents, 0, 0);
    },
    retain(live, dead) {
      WRITES.retain(layout, { live, dead, reprieved: [], keptUntil: 0, now: 1 });
      while (WRITES.mergeSegments(layout));
    },
    search(keys, task) {
      const locate = () => ({
        slots: Int32Array.from(keys, (key) => store.catalog.slots.byKey.get(key) ?? 0),
        roles: new Int32Array(keys.length),
      });
      const matches = store.search(locate, { readings: [parseQuery(task).terms.all], names: [] });
      const scoresAt = (at) =>
        Object.fromEntries(
          ["text", "names", "bestChunk", "density", "share"].map((each) => [
            each,
            matches.scores(0, each)[at],
          ]),
        );
      return matches && new Map(Array.from(matches.matched, (file, at) => [keys[file], scoresAt(at)]));
    },
    segments: () => withDatabase(layout.index, (index) => index.all("SELECT * FROM segments").length),
  };
}

test("blocks give back the postings that went in, by term", () => {
  const number = fc.oneof(fc.nat(5), fc.integer({ min: 0, max: 2 ** 32 - 1 }));
  const property = fc.property(
    fc.array(fc.tuple(number, number, number, number), { maxLength: 1500, size: "max" }),
    (postings) => {
      const blocks = encodeBlocks(Uint32Array.from(postings.flat()));
      const decode = (wanted) => {
        const found = [];
        for (const block of blocks) decodeBlock(block, wanted, (...posting) => found.push(posting));
        return found;
      };
      const sorted = postings.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
      expect(decode("all")).toEqual(sorted);
      expect(decode(3)).toEqual(sorted.filter(([term]) => term === 3));
    },
  );
  fc.assert(property, { seed: 8, numRuns: 15 });
});

test("a score is BM25, worked out by hand", async () => {
  const index = newIndex();
  const texts = ["// apple apple pear", "// pear"];
  await index.add(texts);
  // One of two documents matches, twice, and its length is 1.5 times the average.
  const expected = Math.log(2) * ((2 * 2.2) / (2 + 1.2 * (0.25 + 0.75 * 1.5)));
  expect(index.search(texts, "apple")?.get(texts[0])?.text).toBeCloseTo(expected, 10);
});

test("after many replacements the scores are a new index's, in few segments", async () => {
  const version = (file, edit) =>
    `export function load${file}() { return ${"retry ".repeat(edit % 7)}upload${edit}; }`;
  const index = newIndex();
  const current = Array.from({ length: 20 }, (_, file) => version(file, 0));
  await index.add([...current, ""]);
  index.retain([...current, ""], []);
  for (let edit = 1; edit <= 100; edit++) {
    const file = (edit * 7) % 20;
    const old = current[file];
    current[file] = version(file, edit);
    await index.add([current[file]]);
    index.retain([current[file]], [old]);
    // So that the copy in memory follows each step.
    expect(index.search(current, `upload${edit}`).has(current[file])).toBe(true);
  }
  const fresh = newIndex();
  await fresh.add(current);
  const scores = index.search(current, "retry upload load3");
  expect(scores?.size).toBe(20);
  expect(scores).toEqual(fresh.search(current, "retry upload load3"));
  expect(index.segments()).toBeLessThan(10);
  expect(index.search([version(0, 0)], "retry")).toBeUndefined();
});
