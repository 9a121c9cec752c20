import { findPath } from "../core/lists.js";
import type { Run } from "../core/run.js";
import { sha256 } from "../core/sha256.js";
import type { Source } from "../indexer/source.js";
import { sourceText } from "../indexer/source-text.js";
import { redactSecrets } from "../secrets/secrets.js";
import { buildTree, diffTrees, type FileChange, type TreeDiff } from "../workspace/merkle.js";
import type { Entry } from "./pages.js";
import type { UploadContext } from "./upload.js";

/**
 * Compares a commit with the last push by Merkle diff. The last push is read from the cluster, because a shallow clone
 * lacks its commit. A file also counts as changed if another version of the code or another model made its document. A
 * push without a model leaves old vectors alone.
 */
export async function differenceFrom(
  pushed: readonly Entry[],
  sources: readonly Source[],
  { files, model, makerOf }: Pick<UploadContext, "files" | "model" | "makerOf">,
  run: Run,
): Promise<TreeDiff> {
  const leafOf = (entry: Omit<Entry, "id" | "size">): FileChange => ({
    path: entry.path,
    hash: `${entry.hash} ${entry.maker} ${model && entry.model}`,
  });
  const leaves: FileChange[] = [];
  for (const source of sources) {
    await run.pause();
    const { path, record, encoding, grammar } = source;
    const hash = findPath(pushed, path)?.isRedacted
      ? sha256(redactSecrets(sourceText(await files.read(record), encoding, grammar).text))
      : record.hash;
    leaves.push(leafOf({ path, hash, maker: makerOf(source), model: model?.id }));
  }
  return diffTrees(buildTree(pushed.map(leafOf)), buildTree(leaves));
}
