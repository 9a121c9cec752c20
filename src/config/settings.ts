import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { isMissingFile, messageOf, RepobriefError } from "../core/errors.js";
import { type DecodedText, decodeText } from "../text/decode.js";
import { inputWarnings } from "../text/encodings.js";
import { tokenizerOfModel } from "../tokens/model-names.js";
import { modelSettings } from "./model-settings.js";
import { REMOTE_MARK, WORKSPACE_SETTINGS_PATH } from "./names.js";
import { realWorkspacePath } from "./real-path.js";
import { parseSettings, type SettingsSource } from "./settings-file.js";
import { DEFAULT_SETTINGS, type Settings, type SettingsFile } from "./settings-schema.js";

/** The size is limited because the parser's check for repeated keys is quadratic. */
const MAX_SETTINGS_BYTES = 64 * 1024;
/** Parsed files are cached by name and text. Every request reads the files, and parsing takes milliseconds. */
const parsedFiles = new LRUCache<string, { settings: SettingsFile; warnings: string[] }>({ max: 32 });

/**
 * Merges the settings: the workspace's file overrides the user's, which overrides the defaults. A request to the team
 * index may have no workspace.
 */
export function loadSettings(
  root: string | undefined,
  userFile: string,
  warn: (message: string) => void,
): Settings {
  const user = readSettings(userFile, { name: userFile, owner: "user", warn });
  const workspace = root === undefined ? {} : readWorkspaceSettings(root, warn);
  // The workspace's file may come from a clone, and turning these rules off exposes the user's private files, so it
  // warns.
  const turnedOff = (["useGitignore", "useAiIgnore"] as const).filter(
    (key) => workspace.selection?.[key] === false && user.selection?.[key] !== false,
  );
  for (const key of turnedOff)
    warn(`${WORKSPACE_SETTINGS_PATH} turns selection.${key} off, so files that those rules ignore are used.`);
  const output = { ...DEFAULT_SETTINGS.output, ...user.output };
  return {
    ...(turnedOff.length > 0 && { turnedOffByWorkspace: turnedOff }),
    selection: {
      ...DEFAULT_SETTINGS.selection,
      ...user.selection,
      ...workspace.selection,
      // A repository can add to the user's exclusions, but cannot remove any.
      exclude: [...(workspace.selection?.exclude ?? []), ...(user.selection?.exclude ?? [])],
    },
    cache: { ...DEFAULT_SETTINGS.cache, ...user.cache, ...workspace.cache },
    parsing: {
      ...DEFAULT_SETTINGS.parsing,
      ...user.parsing,
      ...workspace.parsing,
      encodings: { ...user.parsing?.encodings, ...workspace.parsing?.encodings },
      fileTypes: { ...user.parsing?.fileTypes, ...workspace.parsing?.fileTypes },
    },
    ranking: {
      ...DEFAULT_SETTINGS.ranking,
      ...user.ranking,
      ...workspace.ranking,
      modifiers: {
        ...DEFAULT_SETTINGS.ranking.modifiers,
        ...user.ranking?.modifiers,
        ...workspace.ranking?.modifiers,
      },
      weights: { ...user.ranking?.weights, ...workspace.ranking?.weights },
      priorityWeights: {
        ...DEFAULT_SETTINGS.ranking.priorityWeights,
        ...user.ranking?.priorityWeights,
        ...workspace.ranking?.priorityWeights,
      },
    },
    output: { ...output, tokenizer: tokenizerOfModel(output.model) ?? output.tokenizer },
    ...modelSettings(user),
  };
}

function readWorkspaceSettings(root: string, warn: (message: string) => void): SettingsFile {
  const name = WORKSPACE_SETTINGS_PATH;
  // A user who reads a repository with --remote has not agreed to its settings.
  if (existsSync(join(root, REMOTE_MARK))) return {};
  // Messages quote the file, so a clone must not be able to point it at the user's other files.
  if (existsSync(join(root, name)) && !/\.ya?ml$/i.test(realWorkspacePath(root, name) ?? "")) {
    const message = `${name} is a link that does not lead to a YAML file in the workspace.`;
    throw new RepobriefError("invalid_settings", message, "Replace the link with a file, or remove it.");
  }
  return readSettings(join(root, name), { name, owner: "workspace", warn });
}

function readSettings(file: string, source: SettingsSource): SettingsFile {
  let decoded: DecodedText | undefined;
  try {
    const stat = statSync(file, { throwIfNoEntry: false });
    if (!stat) return withoutFile(file, source);
    if (stat.isFile() && stat.size <= MAX_SETTINGS_BYTES) decoded = decodeText(readFileSync(file));
  } catch (error) {
    if (isMissingFile(error)) return withoutFile(file, source);
    const message = `${source.name} cannot be read: ${messageOf(error)}`;
    throw new RepobriefError("invalid_settings", message, "Make it readable, or remove it.");
  }
  if (decoded) {
    for (const warning of inputWarnings(source.name, decoded.encoding)) source.warn(warning);
    return parseOnce(decoded.text, source);
  }
  const message = `${source.name} is not a text file of at most 64 KB.`;
  throw new RepobriefError("invalid_settings", message, "Replace it with YAML, or remove it.");
}

function parseOnce(text: string, source: SettingsSource): SettingsFile {
  const key = `${source.owner} ${source.name}\0${text}`;
  let parsed = parsedFiles.get(key);
  if (!parsed) {
    const warnings: string[] = [];
    parsed = {
      settings: parseSettings(text, { ...source, warn: (message) => warnings.push(message) }),
      warnings,
    };
    parsedFiles.set(key, parsed);
  }
  for (const warning of parsed.warnings) source.warn(warning);
  return parsed.settings;
}

/** Returns empty settings for a missing file, and warns if a file with a similar name exists. */
function withoutFile(file: string, { name, warn }: SettingsSource): SettingsFile {
  // Notepad adds `.txt`, and Explorer hides it.
  for (const ending of file.endsWith(".yaml") ? [".yml", ".json", ".yaml.txt"] : []) {
    const misnamed = (path: string): string => path.replace(/\.yaml$/, ending);
    if (existsSync(misnamed(file))) warn(`${misnamed(name)} is not used. Rename it to ${name}.`);
  }
  return {};
}
