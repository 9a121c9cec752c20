import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { folder, newService, packOf, repository } from "../support/workspace.js";

const source = (word: string) => `def report():\n    return "${word}"\n`;
const stating = (...lines: string[]) => ({
  ".ai/context.yaml": `parsing:\n  encodings:\n${lines.map((line) => `    ${line}\n`).join("")}`,
});
const contents = ({ selectedFiles }) => selectedFiles.map(({ content }) => content);

describe("a file that is not UTF-8", () => {
  const files = {
    "a.py": iconv.encode(source("ошибка ввода"), "koi8-r"),
    "b.py": "from a import report\nreport()\n",
  };

  test.each([
    [
      "pack",
      (service, root) => service.generateContext(root, { files: ["a.py"] }).then(({ metadata }) => metadata),
    ],
    ["search", (service, root) => service.search(root, { query: "ошибка" })],
    ["grep", (service, root) => service.grep(root, { pattern: "return" })],
    ["a grep that a wrong guess would fail", (service, root) => service.grep(root, { pattern: "σφάλμα" })],
    ["map", (service, root) => service.getCodeMap(root)],
    ["refs", (service, root) => service.getReferences(root, { target: "report" })],
    ["file", (service, root) => service.getFile(root, { path: "a.py" })],
  ])("is named by %s, with the encoding used", async (_name, call) => {
    const { warnings } = await call(newService(), folder(files).root);
    expect(warnings.join()).toContain("Not valid UTF-8: a.py (read as koi8-r).");
  });

  test("is not named by a reply that has nothing to do with it", async () => {
    expect((await newService().grep(folder(files).root, { pattern: "import" })).warnings).toEqual([]);
  });
});

describe("parsing.encodings", () => {
  // No detector is asked about this code page.
  const bytes = iconv.encode(source("überweisung"), "cp850");

  test("takes effect on an index that was built without it, and again when it changes", async () => {
    const [workspace, service] = [repository().commit({ "old/a.py": bytes }), newService()];
    const found = async (word: string, ref?: string) => [
      (await service.grep(workspace.root, { pattern: word, ref })).files.length,
      (await service.search(workspace.root, { query: word, ref, retrievers: ["keyword"] })).results.length,
      contents(await service.generateContext(workspace.root, { files: ["old"], ref })).filter((text) =>
        text.includes(word),
      ).length,
    ];
    expect(await found("überweisung")).toEqual([0, 0, 0]);
    workspace.write(stating("old/: cp850"));
    expect(await found("überweisung")).toEqual([1, 1, 1]);
    expect(await found("überweisung", "HEAD")).toEqual([1, 1, 1]);
    workspace.write(stating("old/: cp866"));
    expect(await found("überweisung")).toEqual([0, 0, 0]);
  });

  test("the last pattern holds, and the same bytes can be two texts", async () => {
    const workspace = folder({ "a.py": bytes, "ru/a.py": bytes, ...stating('"*.py": CP850', "ru/: 866") });
    const pack = await packOf(workspace, { files: ["a.py", "ru/a.py"] });
    expect(contents(pack)).toEqual([source("überweisung"), source("Бberweisung")]);
    expect(pack.metadata.warnings.join()).toContain("a.py (read as cp850), ru/a.py (read as 866)");
  });

  test("leaves UTF-8, UTF-16 and binary files as they are", async () => {
    const files = {
      "a.py": source("größe"),
      "b.py": iconv.encode(source("maß"), "utf-16"),
      "c.py": Buffer.alloc(9),
    };
    const pack = await packOf(folder({ ...files, ...stating('"*": cp850') }), { files: ["*.py"] });
    expect(contents(pack)).toEqual([source("größe"), source("maß")]);
  });

  test("utf-8 keeps a file with a stray byte readable", async () => {
    const damaged = Buffer.from([...Buffer.from(`${source("ошибка")}# `), 0x92, 0x0a]);
    const pack = await packOf(folder({ "a.py": damaged, ...stating("a.py: UTF-8") }), { files: ["a.py"] });
    expect(contents(pack)).toEqual([`${source("ошибка")}# \ufffd\n`]);
    expect(pack.metadata.warnings.join()).toContain("a.py (read as utf-8 with invalid bytes)");
  });

  test("an unknown encoding is refused with its line", async () => {
    await expect(packOf(folder(stating("a.py: ANSI")))).rejects.toThrow(
      /context.yaml:3: .*expected an encoding/,
    );
  });
});
