import { dataFolderFor } from "../../config/places.js";
import { resolveLinks } from "../../config/real-path.js";
import type { Settings } from "../../config/settings-schema.js";
import { DATA_FOLDER } from "../../core/files.js";
import type { RuleOptions } from "./rules.js";

/** What holds unless a request says otherwise. */
export function usualRules({ selection, parsing }: Settings, home: string): RuleOptions {
  const { useGitignore, useAiIgnore, unignore } = selection;
  return {
    useGitignore,
    useAiIgnore,
    unignore,
    ownPlaces: { REPOBRIEF_HOME: resolveLinks(home), [DATA_FOLDER]: resolveLinks(dataFolderFor()) },
    maxFiles: parsing.maxWorkspaceFiles,
  };
}
