import { isMap, isNode, isScalar } from "yaml";
import { messageOf, RepobriefError } from "../core/errors.js";
import { Lines, shorten } from "../text/lines.js";
import { escapeControls, nearest } from "../text/wording.js";
import {
  DEFAULT_SETTINGS,
  type SettingsFile,
  userSettingsSchema,
  workspaceSettingsSchema,
} from "./settings-schema.js";
import { type Fail, parseYaml } from "./settings-yaml.js";

export interface SettingsSource {
  /** The file's name, for messages. */
  name: string;
  owner: "user" | "workspace";
  warn(message: string): void;
}

const MAX_CAUSE_LENGTH = 240;
const MAX_WARNINGS = 20;
const KNOWN_KEYS = keysOf(DEFAULT_SETTINGS);

function isSection(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function keysOf(section: object): string[] {
  return Object.entries(section).flatMap(([name, value]) => [
    name,
    ...(isSection(value) ? keysOf(value).map((key) => `${name}.${key}`) : []),
  ]);
}

/** Parses one settings file. A wrong value is an error and an unknown key is a warning, each with its line number. */
export function parseSettings(text: string, source: SettingsSource): SettingsFile {
  const lines = new Lines(text);
  const at = (offset: number): string => `${source.name}:${lines.lineAt(offset)}`;
  const offsetOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
  // Messages quote a file that may be hostile, so they are shortened and escaped.
  const located = (offset: number, cause: string): string =>
    `${at(offset)}: ${escapeControls(shorten(cause, MAX_CAUSE_LENGTH))}`;
  const fail: Fail = (offset, cause, hint = "Correct that line and try again.") => {
    throw new RepobriefError("invalid_settings", located(offset, cause), hint);
  };

  const document = parseYaml(text, fail);
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    fail(0, messageOf(error));
  }
  const schema = source.owner === "user" ? userSettingsSchema : workspaceSettingsSchema;
  const result = schema.safeParse(data, { error: () => "expected `key: value` lines" });
  if (!result.success) {
    const { path = [], message } = result.error.issues[0] ?? {};
    return fail(offsetOf(document.getIn(path, true)), `${path.join(".") || "settings"}: ${message}`);
  }

  const unread: string[] = [];
  const findUnread = (node: unknown, read: object, prefix: string): void => {
    for (const { key, value } of isMap(node) ? node.items : []) {
      const name = isScalar(key) ? (key.source ?? "") : String(key);
      if (name === "<<" || name === "$schema" || unread.length === MAX_WARNINGS) continue;
      if (!Object.hasOwn(read, name)) unread.push(located(offsetOf(key), whyUnread(prefix, name)));
      else if (isSection(Reflect.get(read, name)))
        findUnread(value, Reflect.get(read, name), `${prefix}${name}.`);
    }
  };
  findUnread(document.contents, result.data, "");
  for (const message of unread) source.warn(message);
  return result.data;
}

function whyUnread(prefix: string, name: string): string {
  const key = prefix + name;
  if (KNOWN_KEYS.includes(key) && name.includes(".")) {
    return `${key} is not used: write ${name.replace(".", ": and, indented on the next line, ")}:`;
  }
  if (KNOWN_KEYS.includes(key)) return `${key} is not used: only your own settings file may set it.`;
  const siblings = KNOWN_KEYS.filter((known) => known.startsWith(prefix)).map((known) =>
    known.slice(prefix.length),
  );
  const misspelt = nearest(name, siblings);
  const meant = KNOWN_KEYS.find((known) => known.endsWith(`.${name}`)) ?? (misspelt && prefix + misspelt);
  return `unknown setting ${key} is not used.${meant ? ` Did you mean ${meant}?` : ""}`;
}
