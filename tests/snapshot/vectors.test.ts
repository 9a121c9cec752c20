import { expect, test } from "vitest";
import { BlockFile, blocksInMemory } from "../../src/core/blocks.js";
import { writeVectorSegment } from "../../src/indexer/vectors/segment-writer.js";
import { dot, normalise } from "../../src/models/model.js";
import { DocumentKeys, DocumentMap } from "../../src/snapshot/documents.js";
import { FileTable } from "../../src/snapshot/file-table.js";
import { encodeVector, Probe, Vectors } from "../../src/snapshot/vectors/codec.js";
import { EFFORTS, NearestSearch, nearestOf } from "../../src/snapshot/vectors/nearest.js";
import { VectorSegment } from "../../src/snapshot/vectors/vector-segment.js";
import { seeded } from "../support/tiny-models.js";

const random = seeded(7);
const randomVector = (length: number) => normalise(Float32Array.from({ length }, random));

/** A file for each list of vectors, in segments of so many files. */
function indexOf(files: Float32Array[][], perSegment = files.length) {
  const dimensions = files[0][0].length;
  const table = new FileTable(files.map((_, at) => ({ path: String(at).padStart(4, "0") })));
  const keys = new DocumentKeys(Int32Array.from(files.flatMap((_, at) => [at, 0])));
  const documents = files.map((vectors, at) => ({
    key: keys.at(at),
    missing: 0,
    data: Buffer.concat(vectors.map(encodeVector)),
  }));
  const counts = { bytesRead: 0 };
  const segments = [];
  for (let at = 0; at < files.length; at += perSegment) {
    const { source } = blocksInMemory((writer) =>
      writeVectorSegment(writer, dimensions, documents.slice(at, at + perSegment)),
    );
    const read = (offset, length, into) => {
      counts.bytesRead += length;
      return source.read(offset, length, into);
    };
    segments.unshift(new VectorSegment(new BlockFile({ ...source, read })));
  }
  return {
    table,
    counts,
    exact: (file, query) => new Vectors(documents[file].data, dimensions).cosines(new Probe(query)),
    search(query, limit, { scope = table.files, effort = EFFORTS.quick } = {}) {
      const search = new NearestSearch(table, new DocumentMap(keys, segments), query, effort);
      const [round] = search.rounds(scope, limit);
      return {
        search,
        files: nearestOf(
          round.map((file) => search.measure(file)),
          limit,
        ),
      };
    },
  };
}

test.each([3, 384, 1537])("quantising %i dimensions keeps a cosine to a hundredth", (length) => {
  const [a, b] = [randomVector(length), randomVector(length)];
  const stored = Buffer.concat([new Uint8Array(1), encodeVector(a), encodeVector(new Float32Array(length))]);
  const vectors = new Vectors(stored.subarray(1), length);
  const cosines = vectors.cosines(new Probe(b));
  expect(dot(vectors.total(), a)).toBeCloseTo(1, 2);
  expect(Math.abs(cosines[0] - dot(a, b))).toBeLessThan(0.01);
  expect(cosines[1]).toBe(0);
});

test.each([
  ["point every way", 0, EFFORTS.quick],
  ["all lean one way", 2, EFFORTS.thorough],
])("the nearest files are found among vectors that %s, however segments divide them", (_, lean, effort) => {
  const common = randomVector(64);
  const vector = () => normalise(randomVector(64).map((value, at) => value + lean * common[at]));
  const files = Array.from({ length: 2400 }, (_, at) => Array.from({ length: 1 + (at % 19) }, vector));
  const [query, index] = [vector(), indexOf(files)];
  const bests = files.map((_, file) => Math.max(...index.exact(file, query)));
  const exact = [...files.keys()].sort((a, b) => bests[b] - bests[a]);
  const found = index.search(query, 300, { effort }).files;
  expect(found.slice(0, 20).map(({ file }) => Number(file.path))).toEqual(exact.slice(0, 20));
  expect(
    exact.slice(0, 100).filter((id) => found.some(({ file }) => Number(file.path) === id)).length,
  ).toBeGreaterThan(85);
  expect(indexOf(files, 700).search(query, 300, { effort }).files).toEqual(found);
});

test("the scope applies before the cut-off", () => {
  const query = randomVector(16);
  // The first 1,000 files are the nearest, and the scope leaves them out.
  const index = indexOf(
    Array.from({ length: 2000 }, (_, at) => [at < 1000 ? query : randomVector(16), randomVector(16)]),
  );
  const { files } = index.search(query, 300, { scope: index.table.files.slice(1000) });
  expect(files).toHaveLength(300);
  expect(files.filter(({ file }) => file.path < "1000")).toEqual([]);
});

test("little of a large file is read, and it keeps its sum and every chunk's cosine", () => {
  const query = randomVector(64);
  const files = [0, 7, 8, 3333, 7000].map((nearest) =>
    Array.from({ length: 7001 }, (_, at) => (at === nearest ? query : randomVector(64))),
  );
  const index = indexOf(files);
  index.search(query, 5);
  index.counts.bytesRead = 0;
  const { search, files: found } = index.search(query, 5);
  expect(index.counts.bytesRead).toBeLessThan(5 * 30 * 68);
  expect(found).toHaveLength(5);
  for (const { file, best, whole } of found) {
    const id = Number(file.path);
    expect(best).toBeCloseTo(1, 2);
    expect(whole).toBeCloseTo(
      dot(normalise(new Vectors(Buffer.concat(files[id].map(encodeVector)), 64).total()), query),
      2,
    );
    expect(search.cosinesOf(id)).toEqual(index.exact(id, query));
  }
});
