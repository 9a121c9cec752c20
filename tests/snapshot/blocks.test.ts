import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { BlockFile, blocksInMemory, DamagedIndexError, memorySource } from "../../src/core/blocks.js";
import { PathIndex, pathColumn, pathPostings } from "../../src/snapshot/path-index.js";
import { IndexFolder } from "../../src/store/index-folder.js";
import { tempFolder } from "../support/workspace.js";

const RECORDS = [Uint8Array.of(1, 2, 3), new Uint8Array(0), new Uint8Array(40).fill(9)];
const readAll = (file) => ({
  numbers: [...file.int32("numbers")],
  text: file.text("text"),
  records: RECORDS.map((_, at) => [...file.records("list").at(at)]),
});

test("any flipped bit or cut of a block file is either noticed or harmless", () => {
  const { source } = blocksInMemory((writer) => {
    writer.add("text", "héllo");
    writer.addRecords("list", RECORDS);
    writer.add("numbers", Int32Array.of(-1, 7));
  });
  const sound = source.read(0, source.size);
  const expected = { numbers: [-1, 7], text: "héllo", records: RECORDS.map((each) => [...each]) };
  const outcome = (bytes) => {
    try {
      expect(readAll(new BlockFile(memorySource(bytes)))).toEqual(expected);
      return "same";
    } catch (error) {
      if (!(error instanceof DamagedIndexError)) throw error;
      return "noticed";
    }
  };
  expect(outcome(sound)).toBe("same");
  const flips = Array.from({ length: sound.length * 8 }, (_, bit) =>
    outcome(new Uint8Array(sound).map((byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte))),
  );
  // Only padding goes unnoticed.
  expect(flips.filter((each) => each === "same").length).toBeLessThan(16 * 8);
  for (let length = 0; length < sound.length; length++)
    expect(outcome(sound.subarray(0, length))).toBe("noticed");
});

test("path fields that are stored and carried over equal those computed afresh, and only new paths are looked at", () => {
  let looks = 0;
  const length = pathColumn("test length", (path) => {
    looks++;
    return path.length;
  });
  const letters = pathPostings("test letters", (path) => [...path]);
  const lists = fc.array(fc.uniqueArray(fc.stringMatching(/^[a-d]{1,3}$/), { maxLength: 30 }), {
    minLength: 1,
  });
  const fieldsOf = (index) => [
    [...index.column(length)],
    ...[..."abcde"].map((key) => [...index.filesWith(letters, key)]),
  ];
  const property = fc.property(lists, (states) => {
    let index = new PathIndex([]);
    fieldsOf(index);
    for (const paths of states.map((each) => each.toSorted())) {
      const added = paths.filter((path) => !index.paths.includes(path)).length;
      looks = 0;
      index = PathIndex.read(
        blocksInMemory((writer) => index.write(writer)),
        paths,
      );
      const carried = fieldsOf(index);
      expect(looks).toBe(added);
      expect(carried).toEqual([
        paths.map((path) => path.length),
        ...[..."abcde"].map((key) =>
          paths.flatMap((path, id) => [...path].flatMap((each) => (each === key ? id : []))),
        ),
      ]);
    }
  });
  fc.assert(property, { seed: 20, numRuns: 30 });
});

test("a large file's records are prefetched where they are read, and a long pass queues only so many", async () => {
  const folder = new IndexFolder(tempFolder());
  onTestFinished(() => folder.close());
  for (const [name, padding] of [
    ["small", 2 ** 20],
    ["large", 2 ** 27],
  ])
    folder.write(name, "1", (writer) => {
      writer.add("padding", new Uint8Array(padding));
      writer.addRecords("list", RECORDS);
    });
  const [small, large] = ["small", "large"].map((name) => folder.open(name).records("list"));
  const [early, real] = [vi.spyOn(fs, "read"), vi.spyOn(fs, "readSync")];
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  small.prefetch(2);
  expect(early).not.toHaveBeenCalled();
  for (let count = 0; count < 5000; count++) large.prefetch(2);
  expect([...large.at(2)]).toEqual([...RECORDS[2]]);
  expect(early.mock.calls[0].slice(3, 5)).toEqual(real.mock.calls[0].slice(3, 5));
  const queued = early.mock.calls.length;
  expect(queued).toBeLessThan(1000);
  await vi.waitFor(() => {
    large.prefetch(2);
    expect(early.mock.calls.length).toBeGreaterThan(queued);
  });
});
