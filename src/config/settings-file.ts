import { isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { messageOf, RepobriefError } from "../core/errors.js";
import { nearest } from "../text/wording.js";
import {
  DEFAULT_SETTINGS,
  type SettingsFile,
  userSettingsSchema,
  workspaceSettingsSchema,
} from "./settings-schema.js";

export interface SettingsSource {
  /** The file's name, for messages. */
  name: string;
  owner: "user" | "workspace";
  warn(message: string): void;
}

const KNOWN_KEYS = Object.entries(DEFAULT_SETTINGS).flatMap(([section, keys]) => [
  section,
  ...Object.keys(keys).map((key) => `${section}.${key}`),
]);

/** Reads one settings file. A wrong value is an error and an unknown key a warning, each with its line. */
export function parseSettings(text: string, source: SettingsSource): SettingsFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, version: "1.1" });
  const at = (offset: number): string => `${source.name}:${lineCounter.linePos(offset).line}`;
  const offsetOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
  const fail = (offset: number, cause: string, hint = "Correct that line and try again."): never => {
    throw new RepobriefError("invalid_settings", `${at(offset)}: ${cause}`, hint);
  };

  const quoteHint = "Correct that line. A pattern that starts with * or ! needs quotes.";
  for (const problem of [...document.errors, ...document.warnings]) {
    fail(problem.pos[0], problem.message, quoteHint);
  }
  visit(document, {
    // A key with nothing after it is not set.
    Pair: (_, pair) => (isScalar(pair.value) && pair.value.value === null ? visit.REMOVE : undefined),
    Alias: (_, alias) => {
      if (!alias.resolve(document)) fail(offsetOf(alias), `*${alias.source} is not valid YAML`, quoteHint);
    },
  });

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

  const warnOfUnread = (node: unknown, read: object, prefix: string): void => {
    for (const { key, value } of isMap(node) ? node.items : []) {
      const name = String(key);
      if (!Object.hasOwn(read, name)) source.warn(`${at(offsetOf(key))}: ${whyUnread(prefix, name)}`);
      else if (prefix === "") warnOfUnread(value, Reflect.get(read, name), `${name}.`);
    }
  };
  warnOfUnread(document.contents, result.data, "");
  return result.data;
}

function whyUnread(prefix: string, name: string): string {
  const key = prefix + name;
  if (KNOWN_KEYS.includes(key)) return `${key} is not used: only your own settings file may set it.`;
  const siblings = KNOWN_KEYS.filter((known) => known.startsWith(prefix)).map((known) =>
    known.slice(prefix.length),
  );
  const misspelt = nearest(name, siblings);
  const meant = KNOWN_KEYS.find((known) => known.endsWith(`.${name}`)) ?? (misspelt && prefix + misspelt);
  return `unknown setting ${key} is not used.${meant ? ` Did you mean ${meant}?` : ""}`;
}
