import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ContextService } from "../src/index.js";
import { formatNumber } from "../src/text/wording.js";
import { answeringOf, differing, graphFacts } from "./answers.js";
import { median } from "./measure.js";

const USAGE = "Usage: npm run bench:replay -- CLONE [--commits 200] [--every 10]";

async function replay(clone: string, scratch: string, count: number, every: number): Promise<number> {
  const root = join(scratch, "checkout");
  const git = (...args: string[]): string => execFileSync("git", ["-C", root, ...args], { encoding: "utf8" });
  execFileSync("git", ["clone", "--quiet", "--shared", "--", clone, root]);
  const commits = git("rev-list", "--first-parent", "--reverse", `-${count + 1}`, "HEAD")
    .trim()
    .split("\n");
  const serviceAt = (home: string): ContextService =>
    new ContextService({
      roots: [root],
      home: join(scratch, home),
      settingsFile: join(scratch, "none.yaml"),
    });
  const kept = serviceAt("kept");
  const linkedCounts: number[] = [];
  let [checks, differences, size] = [0, 0, 0];
  for (const [step, commit] of commits.entries()) {
    git("checkout", "--quiet", "--force", commit);
    let linked = 0;
    await kept.index(root, {}, { onProgress: ({ stage }) => stage === "linking" && linked++ });
    if (step > 0) linkedCounts.push(linked);
    if (step === 0 || (step % every !== 0 && step < commits.length - 1)) continue;

    const fresh = serviceAt("fresh");
    const replayed = await graphFacts(answeringOf(kept, root));
    const expected = await graphFacts(answeringOf(fresh, root));
    await fresh.close();
    rmSync(join(scratch, "fresh"), { recursive: true });
    const wrong = differing(replayed, expected);
    for (const fact of wrong.slice(0, 5)) console.error(`${commit}: ${fact}`);
    [checks, differences, size] = [checks + 1, differences + wrong.length, expected.length];
  }
  await kept.close();
  console.log(
    `${commits.length - 1} commits up to ${commits.at(-1)?.slice(0, 7)}, ${checks} comparisons with an empty cache: ${differences} differences. ` +
      `The last had ${formatNumber(size)} symbols and references. Files linked for a commit: median ${median(linkedCounts)}, most ${formatNumber(Math.max(...linkedCounts))}.`,
  );
  return differences;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: "string", default: "200" }, every: { type: "string", default: "10" } },
});
const [count, every] = [Number(values.commits), Number(values.every)];
if (positionals.length !== 1 || !(count >= 1 && every >= 1)) {
  console.error(USAGE);
  process.exit(2);
}
// The graph does not depend on vectors.
process.env.REPOBRIEF_EMBEDDER = "off";
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "repobrief-replay-")));
try {
  process.exitCode = (await replay(resolve(positionals[0] ?? ""), scratch, count, every)) > 0 ? 1 : 0;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
