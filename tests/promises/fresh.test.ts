import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { useEnvironment } from "../semantic/helpers.js";
import { writeTinyBert } from "../support/tiny-models.js";
import { newService, repository, tempFolder } from "../support/workspace.js";
import { filePath, fileSet, sourceText, task } from "./arbitraries.js";

const step = fc.record({
  action: fc.constantFrom("create", "edit", "edit", "rename", "delete", "switch", "ignore", "readCommit"),
  pick: fc.nat(),
  path: filePath,
  text: sourceText,
});

test("after any edits, renames and switches, answers are those of an index built from nothing", async () => {
  useEnvironment({ REPOBRIEF_EMBEDDER: `local:${writeTinyBert(tempFolder())}#static` });
  const [service, fresh] = [newService(), newService()];
  const answers = async (source, root, words) => {
    const { text, metadata } = await source.generateContext(root, {
      task: words,
      maxTokens: 1500,
      explain: true,
    });
    const [{ rootHash }, map] = [await source.index(root), await source.getCodeMap(root)];
    const { results, commits } = await source.search(root, { query: `"${words}"` });
    return { text, ranking: metadata.ranking, rootHash, map, results, commits };
  };

  const property = fc.asyncProperty(
    fileSet,
    fc.array(step, { minLength: 4, maxLength: 8 }),
    task,
    async (files, steps, words) => {
      const repo = repository().commit(files);
      repo.git("branch", "other");
      let branches = ["main", "other"];
      for (const { action, pick, path, text } of steps) {
        await service.generateContext(repo.root, {
          task: words,
          ...(action === "readCommit" && { ref: "other" }),
        });
        const existing = readdirSync(repo.root, { recursive: true })
          .filter((each) => /^[^.].*\.\w+$/.test(each))
          .sort();
        const target = existing[pick % existing.length] ?? path;
        if (action === "create") repo.write({ [path]: text });
        if (action === "edit") repo.write({ [target]: text });
        if (action === "ignore") repo.write({ ".aiignore": target });
        if (action === "rename" && existing.length > 0) repo.write({ [path]: readFileSync(repo.at(target)) });
        if (action === "rename" || action === "delete") repo.remove(target);
        if (action === "switch") {
          branches = branches.toReversed();
          repo.commit({}, words).git("switch", "-q", branches[0]);
        }
      }
      await fresh.clear(repo.root, { all: true });
      expect(await answers(service, repo.root, words)).toEqual(await answers(fresh, repo.root, words));
      for (const { path, content } of (await service.generateContext(repo.root, { maxTokens: "none" }))
        .selectedFiles) {
        expect(content).toBe(readFileSync(repo.at(path), "utf8"));
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 12 });
});
