import { dataFolderFor } from "../../config/places.js";
import { resolveLinks } from "../../config/real-path.js";
import type { Settings } from "../../config/settings-schema.js";
import { DATA_FOLDER } from "../../core/files.js";
import type { RuleOptions } from "./rules.js";

/** The rule options that apply unless a request overrides them. */
export function usualRules(
  { selection, parsing, turnedOffByWorkspace }: Settings,
  home: string,
): RuleOptions {
  const use = (key: "useGitignore" | "useAiIgnore"): boolean | "outside" =>
    turnedOffByWorkspace?.includes(key) ? "outside" : selection[key];
  return {
    useGitignore: use("useGitignore"),
    useAiIgnore: use("useAiIgnore"),
    usePrivacyFiles: selection.usePrivacyFiles,
    unignore: selection.unignore,
    ownPlaces: { REPOBRIEF_HOME: resolveLinks(home), [DATA_FOLDER]: resolveLinks(dataFolderFor()) },
    maxFiles: parsing.maxWorkspaceFiles,
  };
}
