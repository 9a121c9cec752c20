import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SIGNALS } from "../../src/retrieve/signals.js";
import { newService } from "../support/workspace.js";
import { code, retrieverContract, storied } from "./contract.js";

retrieverContract({
  newService,
  search: (workspace, query, request = {}, service = newService()) =>
    service.search(workspace.root, { query, ...request }),
});

test("a stored history equals a fresh one after a merge and a rewrite", async () => {
  const [repo, service] = [storied(), newService()];
  const ask = async (source) => {
    const { results, commits } = await source.search(repo.root, { query: "round the sidebar" });
    return { results, commits };
  };
  await ask(service);
  repo.git("switch", "-q", "-c", "side", "HEAD~2");
  repo.commit({ "c.ts": code(11) }, "Round the sidebar's corners").git("switch", "-q", "main");
  repo.git("reset", "-q", "--hard", "HEAD~1");
  repo.git("merge", "-q", "--no-edit", "side");
  const answer = await ask(service);
  expect(answer.commits[0].subject).toBe("Round the sidebar's corners");
  expect(answer).toEqual(await ask(newService()));
});

test("the manual says what each signal measures", () => {
  const manual = readFileSync("docs/ranking.md", "utf8");
  expect(Object.keys(SIGNALS).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
