import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { sha256 } from "../../src/core/sha256.js";
import { sourceOf } from "../../src/indexer/source.js";
import { asStated } from "../../src/indexer/stated-languages.js";
import { SourceList } from "../../src/indexer/view.js";
import { documentKey } from "../../src/snapshot/documents.js";
import { packRecords, recordsIn, withFields } from "../../src/workspace/record-columns.js";

const recordOf = (path, fields = {}) => ({
  path,
  hash: sha256(path),
  size: path.length,
  encoding: "utf-8",
  mtimeMs: 1_700_000_000_000.25,
  ctimeMs: 1_700_000_000_001.5,
  ino: 2 ** 40,
  isExecutable: false,
  ...fields,
});
const pathsOf = (records) => records.map(({ path }) => path);
const numbered = (count) => Array.from({ length: count }, (_, at) => `src/${1_000_000 + at}.ts`);

const MIXED = [
  recordOf("Dockerfile"),
  recordOf("a.blade.php"),
  recordOf("a.js", { encoding: "windows-1252" }),
  recordOf("a.php"),
  recordOf("a.png", { encoding: null, size: 2 ** 33 }),
  recordOf("a.ts"),
  recordOf("a.tsx"),
  recordOf("b.js"),
  recordOf("b.ts", { target: "a.ts" }),
  recordOf("notes"),
  recordOf("pack.xml", { encoding: null, skipReason: "a saved pack" }),
  recordOf("run", { declaredLanguage: "python", isExecutable: true }),
];

test("columns give back every field of every record, however often they are packed", () => {
  const once = recordsIn(packRecords(MIXED), pathsOf(MIXED));
  const twice = recordsIn(packRecords(once), pathsOf(MIXED));
  expect(twice.map((record) => withFields(record, {}))).toEqual(MIXED);
});

test.each([[[]], [["php"]]])("with languages %j, each file's language and key are its own", (languages) => {
  const list = new SourceList(recordsIn(packRecords(MIXED), pathsOf(MIXED)), languages);
  const expected = MIXED.flatMap((record) => sourceOf(record, languages) ?? []).map((source) => {
    const { path, record, file, encoding, grammar = "text" } = source;
    const key = documentKey(record.hash, encoding === "utf-8" ? grammar : `${grammar} ${encoding}`);
    return { path, hash: record.hash, language: file.language, key };
  });
  expect(
    list.table.files.map(({ path, hash, language }, id) => ({ path, hash, language, key: list.keys.at(id) })),
  ).toEqual(expected);
});

test("beside its path, a file of the working tree takes under 200 bytes of heap", () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const heapBytes = () => {
    collect();
    return process.memoryUsage().heapUsed;
  };
  const paths = JSON.parse(JSON.stringify(numbered(50_000)));
  const columns = packRecords(paths.map((path) => recordOf(path, { hash: "ab".repeat(32) })));
  const before = heapBytes();
  const list = new SourceList(recordsIn(columns, paths), []);
  expect((heapBytes() - before) / list.table.files.length).toBeLessThan(200);
});

test.each([{}, { "*.ts": "javascript" }])(
  "after an edit with the file types %j, only the records on the way to that file are looked at",
  async (fileTypes) => {
    const seen = new Set();
    const watched = (record) =>
      new Proxy(record, {
        get: (target, name) => {
          seen.add(target.path);
          return target[name];
        },
      });
    const [files, settings] = [{ rules: {} }, { encodings: {}, fileTypes }];
    const records = numbered(2000).map((path) => watched(recordOf(path)));
    const earlier = new SourceList(await asStated(records, files, settings), []);
    const edited = records.with(700, recordOf(records[700].path, { hash: sha256("edited") }));
    seen.clear();
    const list = new SourceList(await asStated(edited, files, settings), [], { earlier });
    expect(seen.size).toBeLessThan(30);
    expect(list.table.at(700)).toMatchObject({
      hash: sha256("edited"),
      language: earlier.table.at(0).language,
    });
    expect(list.table.files.filter((file, id) => file !== earlier.table.at(id))).toHaveLength(1);
  },
);
