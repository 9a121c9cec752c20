import {
  DEFAULT_SETTINGS,
  userSettingsSchema,
  workspaceSettingsSchema,
} from "../../src/config/settings-schema.js";
import { type JsonSchema, meaningOf, propertiesOf, toJsonSchema } from "./fields.js";
import { code, type Row, table } from "./markdown.js";

const HEADER = ["Key", "Default", "Meaning"];

function defaultOf(value: unknown): string {
  if (value === Number.POSITIVE_INFINITY) return "No limit";
  // Every list and map is empty by default.
  return value === undefined || value === "" || typeof value === "object" ? "Not set" : code(String(value));
}

function settingRows(schema: JsonSchema, defaults: unknown, prefix = ""): Row[] {
  return propertiesOf(schema).flatMap(([key, node]): Row[] => {
    const value = (defaults as Record<string, unknown>)[key];
    if (node.properties) return settingRows(node, value, `${prefix}${key}.`);
    return [[code(prefix + key), defaultOf(value), meaningOf(node)]];
  });
}

export function settingSections(): string[] {
  const shared = settingRows(toJsonSchema(workspaceSettingsSchema), DEFAULT_SETTINGS);
  const personal = settingRows(toJsonSchema(userSettingsSchema), DEFAULT_SETTINGS).filter(
    ([key]) => !shared.some(([other]) => other === key),
  );
  return [
    "## Settings",
    "These keys work both in a workspace's `.ai/context.yaml` and in your own settings file. [Settings](settings.md) says where the files are and which one wins.",
    table(HEADER, shared),
    "Only your own settings file can set the following keys.",
    table(HEADER, personal),
  ];
}
