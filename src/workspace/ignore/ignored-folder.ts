import { type RuleOptions, Rules } from "./rules.js";

const OPTIONS: RuleOptions = {
  useGitignore: true,
  useAiIgnore: true,
  usePrivacyFiles: true,
  unignore: [],
  ownPlaces: {},
  maxFiles: Number.POSITIVE_INFINITY,
};

/** Whether the usual rules keep a folder out of the workspace at `root`. */
export async function isIgnoredFolder(root: string, folder: string): Promise<boolean> {
  const isIgnored = async (options: RuleOptions): Promise<boolean> =>
    (await new Rules(root, options).judge(folder, { isFolder: true })).excludedBy !== undefined;
  // Tracking can only include a folder, so git is started only when a rule matches.
  return (await isIgnored({ ...OPTIONS, isWithoutGit: true })) && isIgnored(OPTIONS);
}
