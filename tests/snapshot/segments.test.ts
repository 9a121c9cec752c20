import { expect, onTestFinished, test } from "vitest";
import { Run } from "../../src/core/run.js";
import { sha256 } from "../../src/core/sha256.js";
import { analyse } from "../../src/indexer/analyse.js";
import { SegmentSet } from "../../src/indexer/segment-set.js";
import { searchSegments, writeSegment } from "../../src/indexer/segment-writer.js";
import { SourceList, View } from "../../src/indexer/view.js";
import { parseQuery } from "../../src/retrieve/query/query.js";
import { Snapshot } from "../../src/snapshot/snapshot.js";
import { IndexFolder } from "../../src/store/index-folder.js";
import { tempFolder } from "../support/workspace.js";

const MEASURES = ["text", "names", "bestChunk", "density", "share"];

function newIndex() {
  const folder = new IndexFolder(tempFolder());
  onTestFinished(() => folder.close());
  const segments = new SegmentSet(folder, searchSegments(), { now: () => 0 });
  return {
    folder,
    /** Indexes what is new among these texts, merges, and gives their snapshot. */
    async snapshotOf(texts: string[]) {
      const records = texts.map((text, at) => ({
        path: `${String(at).padStart(3, "0")}.ts`,
        hash: sha256(text),
        size: text.length,
        encoding: "utf-8",
      }));
      const view = new View(new SourceList(records, []), true);
      const job = {
        encoding: "utf-8",
        grammar: "typescript",
        deadlineMs: 10_000,
        wantTerms: true,
        wantDocument: true,
      };
      const documents = [];
      for (const file of segments.map(view).missing) {
        const { terms, document } = await analyse({ ...job, bytes: Buffer.from(texts[file]) });
        documents.push({ key: view.keys.at(file), ...terms, ...document });
      }
      if (documents.length > 0) segments.add(view, (writer) => writeSegment(writer, documents));
      await segments.compact(view, new Run());
      return new Snapshot(view.table, segments.map(view));
    },
  };
}

function scoresOf(snapshot, task) {
  const matches = snapshot.search({ variants: [parseQuery(task).terms.all], names: ["load3"] });
  return {
    definers: matches.definersOf("load3"),
    files: Array.from(matches.matched, (file, at) => ({
      file,
      chunks: [...matches.chunksOf(file, 0)],
      ...Object.fromEntries(MEASURES.map((each) => [each, matches.scores(0, each)[at]])),
    })),
  };
}

test("a score is BM25, worked out by hand, and a copy counts once and scores the same", async () => {
  const snapshot = await newIndex().snapshotOf(["// apple apple pear", "// pear", "// apple apple pear"]);
  // One of two documents matches, twice, and its length is 1.5 times the average.
  const expected = expect.closeTo(Math.log(2) * ((2 * 2.2) / (2 + 1.2 * (0.25 + 0.75 * 1.5))), 10);
  const scores = { text: expected, bestChunk: expected, chunks: [expected] };
  expect(scoresOf(snapshot, "apple").files).toMatchObject([
    { file: 0, ...scores },
    { file: 2, ...scores },
  ]);
});

const version = (file, edit) =>
  `export function load${file}() { return ${"retry ".repeat((edit * 50) % 300)}upload${edit}; }\n` +
  Array.from({ length: (edit % 5) ** 4 }, (_, at) => `const word${file}x${at * edit} = ${at};\n`).join("");

test("after many replacements all is as in a new index, in few segments", async () => {
  const index = newIndex();
  const current = [...Array.from({ length: 20 }, (_, file) => version(file, 0)), ""];
  for (let edit = 1; edit <= 100; edit++) {
    current[(edit * 7) % 20] = version((edit * 7) % 20, edit);
    await index.snapshotOf(current);
  }
  const answersOf = (snapshot) => [
    scoresOf(snapshot, "retry upload load3 word"),
    ["upload99", "word3x", "LOAD1", "nowhere"].map((text) =>
      snapshot.mayContain([text]).map(({ path }) => path),
    ),
    current.map((_, file) => [...snapshot.featuresOf(file).bytes]),
  ];
  const merged = answersOf(await index.snapshotOf(current));
  expect(merged[0].files).toHaveLength(20);
  expect(merged[1][0]).toContain("013.ts");
  expect(merged[1][0].length).toBeLessThan(10);
  expect(merged).toEqual(answersOf(await newIndex().snapshotOf(current)));
  expect(index.folder.list().length).toBeLessThan(10);
});

test("a snapshot still answers after its segments have been merged away", async () => {
  const index = newIndex();
  const texts = Array.from({ length: 40 }, (_, file) => version(file, 4));
  const snapshot = await index.snapshotOf(texts);
  const expected = scoresOf(await newIndex().snapshotOf(texts), "word7x8");
  const [first] = index.folder.list();
  await index.snapshotOf(["// other"]);
  expect(index.folder.list()).not.toContain(first);
  expect(scoresOf(snapshot, "word7x8")).toEqual(expected);
});
