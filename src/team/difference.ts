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
 * The Merkle diff of a commit against the last push. That comes from the cluster, since a shallow clone lacks the commit.
 * A file also differs if other code or another model made its document. Without a model, old vectors are let be.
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
