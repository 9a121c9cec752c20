import fc from "fast-check";
import { RRegex } from "rregex";
import { expect, test } from "vitest";
import { createRegexEngine } from "../../src/queries/grep/regex-engine.js";
import { storedDocuments } from "../support/stored.js";
import { folder, newService, tempFolder } from "../support/workspace.js";
import { grepLines, openCorpus } from "./helpers.js";

test("mayContain narrows by all the literals, ignoring case, and none is query syntax", async () => {
  const { root } = folder({
    a: 'Rate-Limit "NOT" std::vec*',
    b: "rate-limit 计算订单 цены",
    c: `${" ".repeat(9000)}\0ta\u017f\u212a`,
  });
  const { mayContain } = await openCorpus(root, tempFolder());
  expect(await mayContain("RATE-limit")).toEqual(["a", "b"]);
  expect(await mayContain("rate-limit", '"NOT" std::vec*')).toEqual(["a"]);
  expect(await mayContain("算订单")).toEqual(["b"]);
  expect(await mayContain("task")).toEqual(["c"]);
  expect(await mayContain("a OR b")).toEqual([]);
  for (const literals of [[], [""], ['"'], ["ra"], ["ЦЕНЫ"], ["\0\0\0"], ["\ud800ab"]])
    expect(await mayContain(...literals)).toEqual(["a", "b", "c"]);
});

test("a file that is not indexed is a candidate", async () => {
  const [service, { root }] = [newService(), folder({ a: "needle\n", b: "hay\n", large: "filler\nneedle" })];
  const candidates = async () => {
    const { files, candidateFiles } = await service.grep(root, { pattern: "needle" });
    expect(files).toEqual(["a", "large"]);
    return candidateFiles;
  };
  expect(await candidates()).toBe(3);
  await service.index(root, { files: ["b"] });
  expect(await candidates()).toBe(2);
  await service.index(root, { force: true });
  expect(await candidates()).toBe(2);
  await service.clear(root);
  expect(await candidates()).toBe(3);
});

test("a request keeps its snapshot when another process clears the index", async () => {
  const [home, { root }] = [tempFolder(), folder({ a: "needle", b: "hay" })];
  const { mayContain } = await openCorpus(root, home);
  expect(await mayContain("needle")).toEqual(["a"]);
  await newService({ home }).clear(root);
  expect(await mayContain("needle")).toEqual(["a"]);
});

test.each([
  ["grep", { pattern: "x" }],
  ["generateContext", { task: "hay" }],
  ["index", {}],
])("%s purges what has become ignored", async (method, request) => {
  const [home, workspace] = [tempFolder(), folder({ a: "zqx", b: "hay" })];
  const service = newService({ home });
  await service.index(workspace.root);
  const stored = async () => {
    await service.getMetrics(workspace.root);
    return storedDocuments(home, workspace.root, "search");
  };
  expect(await stored()).toBe(2);
  await service[method](workspace.write({ ".aiignore": "/a\n.aiignore" }).root, request);
  expect(await stored()).toBe(1);
  await service.grep(workspace.root, { pattern: "zqx", unignore: ["/a"] });
  expect(await stored()).toBe(1);
});

test.each([
  ["foo.*bar", [["foo", "bar"]]],
  ["(?i)\\btask(s)?", [["TASK"]]],
  [
    "get(User|Name)+",
    [
      ["get", "User"],
      ["get", "Name"],
    ],
  ],
  ["foo|\\d", [["foo"], []]],
  ["(foo)*[ab]cd", [["cd"]]],
  ["(?x) a b # c", [["ab"]]],
])("%s requires %j", (text, required) => {
  expect(createRegexEngine()({ pattern: { text, regex: true, ignoreCase: false } })).toEqual(required);
});

const piece = fc.constantFrom(
  "abc",
  "ABC",
  "ask",
  "a\u017f\u212a",
  "b",
  "é",
  "É",
  "ᲀвв",
  "ВВВ",
  "在庫品",
  '"',
  " ",
  "İ",
  "😀",
);
const word = fc.array(piece, { minLength: 1, maxLength: 2 }).map((pieces) => pieces.join(""));
const text = fc
  .array(fc.oneof(word, word, fc.constant("\n")), { maxLength: 10 })
  .map((words) => words.join(""));
const edits = fc.dictionary(fc.constantFrom("a", "b", "c", "d", "e", "f"), fc.option(text));
const { regex } = fc.letrec<{ regex: string }>((tie) => ({
  regex: fc.oneof(
    { maxDepth: 3 },
    word,
    fc.constantFrom(".", "\\b", "^", "$", "[aA]", "[ab]", "\\w"),
    fc.tuple(tie("regex"), tie("regex")).map((both) => both.join("")),
    fc.tuple(tie("regex"), tie("regex")).map((both) => `(${both.join("|")})`),
    fc
      .tuple(tie("regex"), fc.constantFrom("?", "*", "+", "{2}", "{0,2}"))
      .map(([sub, times]) => `(?:${sub})${times}`),
  ),
}));

test("after any edits, a narrowed search equals a plain scan, and the index equals a fresh one", async () => {
  const [home, workspace] = [tempFolder(), folder()];
  const service = newService({ home });
  const texts = new Map<string, string>();
  const property = fc.asyncProperty(
    edits,
    regex,
    word,
    fc.boolean(),
    async (changes, pattern, literal, ignoreCase) => {
      for (const [path, content] of Object.entries(changes)) {
        if (content === null) workspace.remove(path);
        else workspace.write({ [path]: content });
        texts.set(path, content ?? "");
      }
      // Some files are then indexed and some are not.
      if (ignoreCase) await service.index(workspace.root);
      const scan = (matches) =>
        [...texts.keys()]
          .sort()
          .flatMap((path) =>
            (texts.get(path)?.match(/.*\n|.+/g) ?? [])
              .map((line) => line.replace("\n", ""))
              .flatMap((line, index) => (matches(line) ? `${path}:${index + 1}:${line}` : [])),
          );
      const engine = new RRegex((ignoreCase ? "(?i)" : "") + pattern);
      expect(await grepLines(service, workspace.root, { pattern, regex: true, ignoreCase })).toEqual(
        scan((line) => engine.isMatch(line)),
      );
      expect(await grepLines(service, workspace.root, { pattern: literal })).toEqual(
        scan((line) => line.includes(literal)),
      );
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 40 });

  const [edited, fresh] = [
    await openCorpus(workspace.root, home),
    await openCorpus(workspace.root, tempFolder()),
  ];
  for (const literal of fc.sample(word, { seed: 7, numRuns: 50 }))
    expect(await edited.mayContain(literal)).toEqual(await fresh.mayContain(literal));
});

test("filters of every width miss nothing and rule out most, also after an edit", async () => {
  const noise = (seed, length) =>
    fc.sample(fc.stringMatching(/^[a-z]{9}$/), { seed, numRuns: length }).join(" ");
  const lengths = [...Array(70).fill(1500), 900, 400, 200, 100, 50, 5];
  const files = Object.fromEntries(
    lengths.map((length, at) => [`f${at}`, `${noise(1, length)} MARK_${at}_0${at}$`]),
  );
  const [home, workspace] = [tempFolder(), folder(files)];
  await newService({ home }).index(workspace.root);
  await newService({ home }).index(workspace.write({ f3: `${noise(1, 1500)} 9+8=17` }).root);
  const { mayContain } = await openCorpus(workspace.root, home);
  for (const at of [0, 31, 32, 69, 70, 71, 72, 73, 74, 75])
    expect(await mayContain(`mark_${at}_0${at}$`)).toEqual([`f${at}`]);
  expect(await mayContain("MARK_3_03$")).toEqual([]);
  expect(await mayContain("9+8=17")).toEqual(["f3"]);
});
