import fc from "fast-check";
import { expect, test } from "vitest";
import { BlockFile, blocksInMemory, DamagedIndexError, memorySource } from "../../src/core/blocks.js";
import { PathIndex, pathColumn, pathPostings } from "../../src/snapshot/path-index.js";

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
