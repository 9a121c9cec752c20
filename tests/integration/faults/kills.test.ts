import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { answeringOf, graphFacts } from "../../../bench/answers.js";
import { megabytesIn } from "../../../bench/measure.js";
import { ContextService } from "../../../src/index.js";
import { withDatabase } from "../../../src/store/database.js";
import { useEnvironment } from "../../semantic/helpers.js";
import { writeTinyBert } from "../../support/tiny-models.js";
import { folder, tempFolder } from "../../support/workspace.js";
import { command, modules, start } from "./helpers.js";

const KILLS = 100;
const FILES = 24;

/** What a new service makes of the home folder as it is: answers that draw on every part of the index. */
async function nextRun(root: string, home: string) {
  const service = new ContextService({ roots: [root], home, watch: false });
  try {
    const { rootHash, imports, vectors, warnings } = await service.index(root);
    const { references } = await service.getReferences(root, { target: "entry_0", depth: 3 });
    const { matches } = await service.grep(root, { pattern: "step_3_" });
    const { results } = await service.search(root, {
      query: "price the order",
      limit: 1000,
      tokenBudget: "none",
    });
    return {
      ...{ rootHash, imports, vectors, warnings, references, matches },
      graph: await graphFacts(answeringOf(service, root)),
      scores: results.map(({ id, score }) => `${id} ${score.toFixed(4)}`),
      checks: ["artifacts.db", "user.db"].map((file) =>
        withDatabase(join(home, file), (each) => each.pragma("integrity_check")),
      ),
    };
  } finally {
    await service.close();
  }
}

test("after a kill at any point of indexing, the next run gives a fresh index", {
  timeout: 600_000,
}, async () => {
  useEnvironment({ REPOBRIEF_EMBEDDER: `local:${writeTinyBert(tempFolder())}#static` });
  const [workspace, home] = [folder(), join(tempFolder(), "home")];
  const { root } = workspace;
  const checkOut = (edition: number) => {
    workspace.remove("shop");
    const files = modules(FILES, edition);
    workspace.write(files);
    // Scores depend on a file's age.
    for (const path of Object.keys(files)) utimesSync(workspace.at(path), 1e9, 1e9);
  };
  const fresh = [];
  for (const edition of [0, 1]) {
    checkOut(edition);
    fresh.push(await nextRun(root, tempFolder()));
  }
  expect(fresh[0].scores.length).toBeGreaterThanOrEqual(FILES);
  expect(fresh[0].graph).not.toEqual(fresh[1].graph);

  // Kills fall between its start and its end, however fast this machine is.
  const timeOf = async (running: Promise<unknown>) => {
    const begun = performance.now();
    await running;
    return performance.now() - begun;
  };
  const startMs = await timeOf(command(root, ["--version"]));
  const coldMs = await timeOf(command(root, ["index"]));
  const endMs = { nothing: coldMs, edits: coldMs, force: coldMs };
  const round = fc.record({
    share: fc.noBias(fc.nat(1000)),
    from: fc.constantFrom("nothing", "edits", "force"),
  });
  let [kills, edition] = [0, 1];
  for (const { share, from } of fc.sample(round, { seed: 11, numRuns: 5 * KILLS })) {
    if (from === "nothing") rmSync(home, { recursive: true, force: true });
    edition = 1 - edition;
    checkOut(edition);
    const { child, ended } = start(root, ["index", ...(from === "force" ? ["--force"] : [])], { home });
    const delay = setTimeout(startMs + ((endMs[from] - startMs) * share) / 1000);
    const tookMs = await timeOf(Promise.race([delay, ended]));
    child.kill("SIGKILL");
    const { code } = await ended;
    expect([0, "SIGKILL"]).toContain(code);
    if (code === 0) {
      endMs[from] = tookMs;
      continue;
    }
    expect(await nextRun(root, home), `kill ${kills}, from ${from}`).toEqual(fresh[edition]);
    expect(megabytesIn(join(home, "indexes"))).toBeLessThan(20);
    if (++kills === KILLS) break;
  }
  expect(kills).toBe(KILLS);
});
