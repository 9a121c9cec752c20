import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder, newService, repository } from "../support/workspace.js";
import { fileSet, task } from "./arbitraries.js";

const MARKER = "zqxconfidential";
const HIDDEN = `export function retry_upload_${MARKER}() { return "queue lease price parse cache"; }\n`;

test("ignored and outside content is in no answer, even from a commit or an index made before the rule", async () => {
  const service = newService();
  const rule = fc.constantFrom(
    [".aiignore", "vault/", "src/vault/deep/x.ts"],
    [".aiignore", "/src/*.private.ts", "src/x.private.ts"],
    ["src/.aiignore", "*\n!*/\n!*.js", "src/deep/x.ts"],
    [".aiignore", "!src/**\nsrc/vault/", "src/vault/x.ts"],
  );
  const property = fc.asyncProperty(fileSet, rule, task, async (files, [ruleFile, lines, path], words) => {
    const repo = repository(files).commit({ [path]: HIDDEN });
    symlinkSync(path, repo.at("inside.ts"));
    symlinkSync(folder({ "x.ts": HIDDEN }).root, repo.at("outside"));
    symlinkSync("outside/x.ts", repo.at("outside.ts"));
    repo.commit({ [path]: `${HIDDEN}const edited_${MARKER} = 1;\n` }, `${words} ${MARKER}`);
    expect((await service.generateContext(repo.root, { task: MARKER, ref: "HEAD" })).text).toContain(
      "edited_",
    );
    await service.index(repo.root);
    repo.write({ [ruleFile]: lines, ".gitignore": "local.ts", "local.ts": HIDDEN, ".env.local": HIDDEN });

    const calls = [undefined, "HEAD", "HEAD~1"].flatMap((ref) => [
      () => service.generateContext(repo.root, { ref, task: words, explain: true }),
      () => service.generateContext(repo.root, { ref, maxTokens: "none" }),
      () => service.search(repo.root, { ref, query: `${words} "queue lease price"` }),
      () => service.getCodeMap(repo.root, { ref, patterns: ["**"] }),
      () => service.getReferences(repo.root, { ref, target: "**", depth: 2 }),
      () => service.getChanges(repo.root, { from: "HEAD~1", to: ref }),
      ...[path, `${path}:1`, `${path}#x`, "inside.ts", "outside.ts", "outside/x.ts"].map(
        (name) => () =>
          service.generateContext(repo.root, { ref, files: [name] }).then(
            () => MARKER,
            ({ message, hint }) => message + hint,
          ),
      ),
    ]);
    for (const call of calls) expect(JSON.stringify(await call())).not.toContain(MARKER);
  });
  await fc.assert(property, { seed: 5, numRuns: 8 });
});
