import fc from "fast-check";
import { expect, test } from "vitest";
import { DocumentKeys, DocumentMap } from "../../src/snapshot/documents.js";

const FILES = 12;
// Few contents, so that edits make copies and bring back earlier ones.
const content = fc.nat(40);
const step = fc.record({
  edits: fc.array(fc.tuple(fc.nat(FILES - 1), content), { maxLength: 2 }),
  dropped: fc.nat(2),
  added: fc.array(fc.array(content, { maxLength: 15 }), { maxLength: 2 }),
});

const columnOf = (contents) => Int32Array.from(contents.flatMap((each) => [each % 7, each]));
const factsOf = (map) => ({
  originals: [...map.keys.originals],
  found: Array.from({ length: 41 }, (_, each) => map.keys.find(each % 7, each)),
  missing: map.missing,
  used: map.used.map(({ files }) => [...files]),
  places: Array.from({ length: FILES }, (_, file) => {
    const found = map.locate(file);
    return found && [map.segments.indexOf(found.segment), found.document];
  }),
});

test("a map that is mended after edits and merges equals one made from nothing, and leaves the earlier one alone", () => {
  let mended = 0;
  const property = fc.property(fc.array(step, { minLength: 5, maxLength: 30 }), (steps) => {
    const contents = Array.from({ length: FILES }, (_, at) => at);
    let map = new DocumentMap(new DocumentKeys(columnOf(contents)), [{ keys: columnOf(contents) }]);
    for (const { edits, dropped, added } of steps) {
      const [earlier, before] = [map, factsOf(map)];
      for (const [file, each] of edits) contents[file] = each;
      const kept = earlier.segments.slice(0, Math.max(0, earlier.segments.length - dropped));
      const segments = [...kept, ...added.map((each) => ({ keys: columnOf(each) }))];
      map = new DocumentMap(new DocumentKeys(columnOf(contents), earlier.keys), segments, earlier);
      expect(factsOf(map)).toEqual(factsOf(new DocumentMap(new DocumentKeys(columnOf(contents)), segments)));
      expect(factsOf(earlier)).toEqual(before);
      if (edits.length > 0 && map.keys.originals === earlier.keys.originals) mended++;
    }
  });
  fc.assert(property, { seed: 20, numRuns: 150 });
  expect(mended).toBeGreaterThan(100);
});
