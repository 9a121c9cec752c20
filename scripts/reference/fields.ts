import * as z from "zod";
import { code, codeList, type Row, sentence } from "./markdown.js";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export function toJsonSchema(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: "input" });
}

export function propertiesOf({ properties = {} }: JsonSchema): [string, JsonSchema][] {
  return Object.entries(properties as Record<string, JsonSchema>);
}

export function itemsOf(node: JsonSchema): JsonSchema | undefined {
  return node.items as JsonSchema | undefined;
}

/** A type as TypeScript writes it, with only the keys of an object. */
export function typeName(node: JsonSchema): string {
  const items = itemsOf(node);
  if (items) return `${typeName(items)}[]`;
  if (node.anyOf) return [...new Set(node.anyOf.map(typeName))].join(" | ");
  const keys = propertiesOf(node).map(([key]) => (node.required?.includes(key) ? key : `${key}?`));
  if (keys.length > 0) return `{${keys.join(", ")}}`;
  return [node.type ?? "unknown"].flat().join(" | ").replace("integer", "number");
}

/** A field's description, followed by its values if they are a fixed set. */
export function meaningOf(node: JsonSchema): string {
  const values = (itemsOf(node) ?? node).enum?.map(String);
  return [node.description && sentence(node.description), values && `Values: ${codeList(values)}.`]
    .filter(Boolean)
    .join(" ");
}

export const FIELD_HEADER = ["Field", "Type", "Meaning"];

export function fieldRows(schema: JsonSchema, prefix = ""): Row[] {
  return propertiesOf(schema).flatMap(([key, node]): Row[] => {
    const name = prefix + key;
    if (propertiesOf(node).some(([, inner]) => inner.description)) return fieldRows(node, `${name}.`);
    const required = schema.required?.includes(key) ? "Required. " : "";
    return [[code(name), code(typeName(node)), (required + meaningOf(node)).trim()]];
  });
}
