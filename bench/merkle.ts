import { sha256 } from "../src/core/sha256.js";
import { formatNumber } from "../src/text/wording.js";
import { buildTree, diffTrees } from "../src/workspace/merkle.js";
import { type Row, time } from "./measure.js";

const CHANGED = 100;

/** Compares two trees that were built apart, and so share no nodes. */
export async function measureDiff(name: string, paths: readonly string[]): Promise<Row> {
  const step = Math.ceil(paths.length / CHANGED);
  const before = buildTree(paths.map((path) => ({ path, hash: sha256(path) })));
  const after = buildTree(
    paths.map((path, index) => ({ path, hash: sha256(index % step === 0 ? "edited" : path) })),
  );
  let found = 0;
  const value = await time(9, () => {
    found = diffTrees(before, after).modified.length;
  });
  return { name, value, unit: "ms", note: `${found} of ${formatNumber(paths.length)} files changed` };
}

/** Four levels of folders, with twenty files in each of the last. */
export function generatedPaths(count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const folders = [20_000, 2_000, 200, 20].map((size) => `folder${Math.floor(index / size) % 10}`);
    return `${folders.join("/")}/file${index}.ts`;
  });
}
