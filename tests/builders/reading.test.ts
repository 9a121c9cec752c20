import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { buildImplementationContext, openGit, readFileSafely } from "../../src/builders.js";
import { folder, packOf, repository } from "../support/workspace.js";

const notebook = JSON.stringify({ cells: [{ cell_type: "code", source: "x = 1", outputs: ["zanzibar"] }] });

test("a builder follows a stated encoding, and names the file", () => {
  const workspace = repository().commit({
    "task.txt": iconv.encode("Prüfe die Größe", "cp850"),
    "AGENTS.md": iconv.encode("Schöne Grüße", "cp850"),
    ".ai/context.yaml": 'parsing:\n  encodings:\n    "*": cp850\n',
  });
  const { task, conventions, _metadata } = buildImplementationContext("task.txt", openGit(workspace.root));
  expect([task.content, conventions[0].content]).toEqual(["Prüfe die Größe", "Schöne Grüße"]);
  expect(_metadata.warnings).toContain("task.txt is not valid UTF-8 (read as cp850).");
});

test("a builder does not come upon a saved pack", async () => {
  const { text } = await packOf(folder({ "plan.py": "zanzibar = 1\n" }), { format: "markdown" });
  const workspace = repository().commit({ "task.txt": "Do it", "AGENTS.md": text });
  expect(JSON.stringify(buildImplementationContext("task.txt", openGit(workspace.root)))).not.toContain(
    "zanzibar",
  );
  expect(readFileSafely(workspace.at("AGENTS.md")).content).toBe(text);
});

test("a notebook's outputs stay out of a builder, and out of a pack that parses no Python", async () => {
  const workspace = folder({ "a.ipynb": notebook, ".ai/context.yaml": "parsing:\n  languages: go\n" });
  expect(readFileSafely(workspace.at("a.ipynb")).content).toBe("# %%\nx = 1\n");
  expect((await packOf(workspace, { files: ["a.ipynb"] })).selectedFiles).toMatchObject([
    { content: "# %%\nx = 1\n" },
  ]);
});
