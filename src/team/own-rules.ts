import { join } from "node:path";
import { RepobriefError } from "../core/errors.js";
import { baseName } from "../core/paths.js";
import { decodeText } from "../text/decode.js";
import { printablePath } from "../text/wording.js";
import type { FileSet } from "../workspace/file-set.js";
import { readRuleText } from "../workspace/ignore/rule-sources.js";

/**
 * A commit is read under the rules on disk. A sparse checkout, or one of another branch, may lack some of the commit's
 * own, and what they protect would then be sent to everyone.
 */
export async function checkOwnRules(commit: FileSet): Promise<void> {
  for (const record of commit.records.filter(({ path }) => baseName(path) === ".aiignore")) {
    const onDisk = new Set(readRuleText(join(commit.root, record.path)).split("\n"));
    const lines = decodeText(await commit.read(record))?.text.split("\n") ?? [];
    const lacking = lines.findIndex((line) => /^[^#!]/.test(line) && line.trim() !== "" && !onDisk.has(line));
    if (lacking < 0) continue;
    const message = `The commit ignores files by ${printablePath(record.path)}:${lacking + 1}, and the checkout lacks that rule.`;
    throw new RepobriefError("path_excluded", message, "Check that commit out, and push again.");
  }
}
