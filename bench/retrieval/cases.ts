import { createReadStream, readFileSync } from "node:fs";
import { parse } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod";
import { messageOf } from "../../src/core/errors.js";

const repoName = z.string().regex(/^[\w.-]+\/[\w.-]+$/, "expected owner/name");
const path = z
  .string()
  .min(1)
  .refine((text) => !/^\/|(^|\/)\.\.(\/|$)|[\n\0]/.test(text), "expected a path inside the repository");
const line = z.int().min(1);
const span = z
  .looseObject({ path, start: line, end: line })
  .refine(({ start, end }) => start <= end, "expected start to be at most end");
const target = z
  .looseObject({ path, start: line.optional(), end: line.optional() })
  .refine(
    ({ start, end }) => (start && end ? start <= end : start === end),
    "expected both start and end, in order, or neither",
  );

export const caseSchema = z.looseObject({
  id: z.string().min(1),
  repo: repoName,
  mirror: repoName.optional(),
  commit: z.string().regex(/^[\da-f]{7,64}$/i, "expected a commit's hash"),
  language: z.string().optional(),
  category: z.string().optional(),
  root: path.optional(),
  query: z.string().regex(/\S/, "expected text that is not blank"),
  gold_files: z.array(path).min(1),
  targets: z.array(target).min(1).optional(),
  gold_spans: z.array(span).optional(),
  gold_functions: z.array(span).optional(),
  gold_tests: z.array(path).optional(),
});

/** A query with its answers. Paths are relative to the repository, not to `root`. */
export type Case = z.output<typeof caseSchema>;
export type Span = z.output<typeof span>;
/** A file, or some lines of it. */
export type Target = z.output<typeof target>;

export interface SetCase {
  case: Case;
  /** The stem of the file that it was read from. */
  set: string;
  /** The query of a case from another repository, which this repository cannot answer. */
  stranger?: string;
}

/** `where` starts the message of any error. */
export function parseJson<T>(schema: z.ZodType<T>, text: string, where: string): T {
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new Error(`${where}: not JSON: ${messageOf(error)}`, { cause: error });
  }
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Error([where, issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}

/** Reads line by line, since a dump can be longer than a string may be. */
export async function readJsonLines<T>(schema: z.ZodType<T>, file: string): Promise<T[]> {
  const items: T[] = [];
  let line = 0;
  for await (const text of createInterface({ input: createReadStream(file), crlfDelay: Infinity })) {
    line++;
    if (text.trim()) items.push(parseJson(schema, text, `${file}:${line}`));
  }
  if (items.length === 0) throw new Error(`${file} holds no samples.`);
  return items;
}

export function readCases(file: string): SetCase[] {
  const set = parse(file).name;
  const cases = readFileSync(file, "utf8")
    .split("\n")
    .flatMap((text, index) =>
      text.trim() ? { case: parseJson(caseSchema, text, `${file}:${index + 1}`), set } : [],
    );
  if (cases.length === 0) throw new Error(`${file} holds no cases.`);
  return cases;
}

/** The first line that is not blank, which in an issue is its title. */
export function titleOf(query: string): string {
  return query.trim().replace(/\s*[\r\n].*/s, "");
}
