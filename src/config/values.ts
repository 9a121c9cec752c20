import * as z from "zod";
import { splitAtCommas } from "../text/path-pattern.js";
import { tokenizerOfModel } from "../tokens/model-names.js";
import { MODEL_FAMILIES } from "../tokens/names.js";

const BUDGET_TIERS: ReadonlyMap<string, number> = new Map([
  ["minimal", 4_000],
  ["standard", 16_000],
  ["extended", 64_000],
  ["maximum", 128_000],
  ["none", Number.POSITIVE_INFINITY],
]);

/** Reads `8000`, `8k`, `1.5M`, `100,000` and `100_000`. Anything else is NaN. */
function parseNumber(input: number | string): number {
  if (typeof input === "number") return input;
  const match = /^([1-9]\d{0,2}(?:[,_'\s]\d{3})+|\d*\.\d+|\d+) ?([km]?)$/i.exec(input.trim());
  if (!match?.[1]) return Number.NaN;
  const digits = Number(match[1].replace(/[,_'\s]/g, ""));
  if (digits > Number.MAX_SAFE_INTEGER) return Number.NaN;
  // `1,500k` is ambiguous, since the comma may be a decimal point.
  if (match[2] && match[1].includes(",")) return Number.NaN;
  if (match[2]) return Math.round(digits * (match[2].toLowerCase() === "k" ? 1e3 : 1e6));
  // `100.000` is a hundred thousand in much of the world, and a hundred in the rest.
  return /^[1-9]\d{0,2}\.\d{3}$/.test(match[1]) ? Number.NaN : digits;
}

type NumberSchema = z.ZodType<number, number | string>;

function numeric(expected: string, parse: (input: number | string) => number | undefined): NumberSchema {
  return z.union([z.number(), z.string()], `expected ${expected}`).transform((input, context) => {
    const value = parse(input);
    if (value === undefined) context.addIssue(`expected ${expected}, got ${JSON.stringify(input)}`);
    return value ?? z.NEVER;
  });
}

function parseCount(input: number | string): number | undefined {
  const value = parseNumber(input);
  return Number.isInteger(value) && value > 0 ? value : undefined;
}

export const count: NumberSchema = numeric("a whole number above 0", parseCount);

export const amount: NumberSchema = numeric("a number above 0, without a unit", (input) => {
  const value = parseNumber(input);
  // In a setting of seconds or megabytes, `5m` or `100M` is a unit and never means millions.
  return value > 0 && !/m\s*$/i.test(String(input)) ? value : undefined;
});

export const weight: NumberSchema = numeric("a number from 0 to 1,000", (input) => {
  const value = parseNumber(input);
  return value >= 0 && value <= 1000 ? value : undefined;
});

export const signed: NumberSchema = numeric("a number from -100 to 100", (input) => {
  const value = String(input).trim() === "" ? Number.NaN : Number(input);
  return Math.abs(value) <= 100 ? value : undefined;
});

/** A number of tokens, or the name of a tier. `none` becomes Infinity. */
export const budget: NumberSchema = numeric(
  `a number of tokens (8000, 8k) or one of ${[...BUDGET_TIERS.keys()].join(", ")}`,
  (input) => BUDGET_TIERS.get(String(input).trim().toLowerCase()) ?? parseCount(input),
);

/** A list of texts. A single string is split at line ends, and at commas outside a glob's brackets. */
export const list: z.ZodType<string[], string | string[]> = z
  .union([z.string(), z.array(z.string())], "expected text or a list of text")
  .transform((input) =>
    typeof input === "string" ? linesOf(input).flatMap(splitAtCommas) : input.flatMap(linesOf),
  );

/** Splits a block of lines, and drops the comments that YAML leaves in it. */
function linesOf(item: string): string[] {
  return item.includes("\n") ? item.split("\n").filter((line) => !/^$|^\s*#/.test(line)) : [item];
}

/** YAML 1.1's `yes` and `off` are still widely typed. */
export const flag: z.ZodType<boolean, boolean | string> = z.union(
  [z.boolean(), z.stringbool({ truthy: ["true", "yes", "on"], falsy: ["false", "no", "off"] })],
  "expected true or false",
);

/** The language model that will read the result, whose name chooses how tokens are counted. */
export const model: z.ZodString = z
  .string("expected the name of a model")
  .max(300, { error: "expected a name of at most 300 characters", abort: true })
  .refine((name) => tokenizerOfModel(name) !== undefined, {
    error: ({ input }) =>
      `expected one of ${MODEL_FAMILIES.join(", ")}, or a model of theirs such as claude-opus-4-7, got ${JSON.stringify(input)}`,
  });

export function oneOf<const T extends readonly string[]>(names: T): z.ZodEnum<{ [K in T[number]]: K }> {
  const error = (issue: { input?: unknown }): string =>
    `expected one of ${names.join(", ")}${typeof issue.input === "string" ? `, got ${JSON.stringify(issue.input)}` : ""}`;
  return z.enum(names, { error });
}
