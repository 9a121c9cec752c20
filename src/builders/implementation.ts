import { targetInside } from "../config/real-path.js";
import { runNow } from "../core/steps.js";
import type { CommitInfo } from "../diff/diff.js";
import { Assembly, type BuildOptions, type Built, type ContextFile } from "./assembly.js";
import { checkText } from "./checks.js";
import { type GitOperations, openGit, RECENT_COMMITS } from "./git-operations.js";
import { mentionedFiles } from "./mentions.js";
import { readNamedFile } from "./project.js";

export type ImplementationContext = Built<{
  task: ContextFile;
  conventions: ContextFile[];
  branch?: string;
  commits: CommitInfo[];
}>;

/**
 * Builds the context for a task: its text, the conventions for the files that it names, and the recent commits.
 * `taskFile` is absolute or relative to the root.
 */
export function buildImplementationContext(
  taskFile: string,
  git: GitOperations = openGit(),
  options: BuildOptions = {},
): ImplementationContext {
  checkText("taskFile", taskFile);
  const assembly = new Assembly(git.root, options);
  const { rules, encodings } = assembly.project;
  const text = runNow(readNamedFile(rules, taskFile, encodings));
  return assembly.finish({
    task: assembly.file(targetInside(rules.root, taskFile) ?? taskFile, { text }),
    conventions: assembly.conventions([
      ...mentionedFiles(text.content, assembly.finderFor(text.content)).keys(),
    ]),
    branch: git.currentBranch(),
    commits: assembly.commits(git.recentCommits(RECENT_COMMITS)),
  });
}
