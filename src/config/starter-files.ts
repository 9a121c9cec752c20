import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import { WORKSPACE_SETTINGS_PATH } from "./names.js";
import { realWorkspacePath } from "./real-path.js";

const SETTINGS = `# repobrief's settings for this workspace. Flags take precedence over them.
selection:
  # The files to use when none are named.
  # patterns: ["src/**", "README.md"]
  # Left out unless named, in gitignore syntax.
  # exclude: ["*.snap", "fixtures/"]
  # maxFiles: 100
  # maxTokens: 32000

# cache:
#   maxMemoryMB: 32
#   maxDiskGB: 1
#   ttlSeconds: 3600

# parsing:
#   languages: [typescript, javascript, python, rust, go, java]
#   fileTypes: { "*.tpl": php }
#   waitForMB: 8

# ranking:
#   modifiers: { recent: 20, sameFolder: 15, imported: 25, test: 30, docs: 20 }
#   priorityWeights: { exported: 20, recent: 15, entryPoint: 25 }
#   workingSetBoost: 20
#   recencyDecay: 1
`;

const AI_IGNORE = `# What a language model must never see, in gitignore syntax.
# Already out: what git ignores, dependency folders, lock files, minified files,
# dotenv files and private keys. Check any path with: repobrief tree --why PATH
#
# customer-data/
# *.sql.dump
#
# A path after ! comes back even when its folder is ignored, here or by git:
# !generated/api.ts
`;

export interface InitResult {
  created: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
}

export function writeStarterFiles(root: string): InitResult {
  const result: InitResult = { created: [], kept: [] };
  for (const [path, text] of Object.entries({
    [WORKSPACE_SETTINGS_PATH]: SETTINGS,
    ".aiignore": AI_IGNORE,
  })) {
    const file = join(root, path);
    try {
      mkdirSync(dirname(file), { recursive: true });
      if (realWorkspacePath(root, dirname(path)) === undefined) {
        const message = `Cannot write ${path}: ${dirname(path)} is a link that leads out of the workspace.`;
        throw new RepobriefError("path_outside_workspace", message, "Remove the link and try again.");
      }
      // `wx` also refuses to write through a link at the file's path.
      writeFileSync(file, text, { flag: "wx" });
      result.created.push(path);
    } catch (error) {
      if (error instanceof RepobriefError) throw error;
      if (codeOf(error) !== "EEXIST" || (error as NodeJS.ErrnoException).syscall === "mkdir") {
        const message = `Cannot write ${path}: ${messageOf(error)}`;
        throw new RepobriefError("output_failed", message, "Make that place writable and try again.");
      }
      result.kept.push(path);
    }
  }
  return result;
}
