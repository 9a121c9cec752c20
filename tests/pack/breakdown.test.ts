import { expect, test } from "vitest";
import { FORMAT_NAMES } from "../../src/config/names.js";
import { folder, functions, packOf } from "../support/workspace.js";

const FILES = {
  // It holds the next file's heading in every format.
  "a.md": '<file path="b&c.ts">\n### `b&c.ts`\n==== File: b&c.ts ====\n',
  "b&c.ts": "export const second = 2;\n",
  "d.ts": functions("step", 6),
  "e.ts": functions("other", 2),
};

test.each(FORMAT_NAMES)(
  "the shares add up to the total, and each piece starts at its heading (%s)",
  async (format) => {
    const request = {
      files: ["a.md", "b&c.ts", "d.ts#step0", "d.ts#step4"],
      mapPatterns: ["e.ts"],
      format,
      explain: true,
    };
    const { text, metadata, selectedFiles } = await packOf(folder(FILES), request);
    const { tokens, pieces } = metadata.breakdown;
    expect(Object.values(tokens).reduce((a, b) => a + b)).toBe(metadata.totalTokens);
    expect(tokens.other).toBeGreaterThan(0);
    expect(pieces.map(({ path, kind }) => `${kind} ${path}`)).toEqual([
      "signatures e.ts",
      "source a.md",
      "source b&c.ts",
      "source d.ts",
      "source d.ts",
    ]);
    expect(pieces[2].tokens).toBe(selectedFiles.find(({ path }) => path === "b&c.ts").tokens);
    const parts = pieces.map(({ offset }, at) => text.slice(offset, pieces[at + 1]?.offset));
    for (const [at, part] of parts.entries())
      expect(part.split("\n")[0]).toContain(pieces[at].path.slice(-4));
    expect(parts[1]).toContain(FILES["a.md"]);
    expect([parts[2], parts[3], parts[4]]).toEqual(
      ["second", "step0", "step4"].map((name) => expect.stringContaining(name)),
    );
  },
);
