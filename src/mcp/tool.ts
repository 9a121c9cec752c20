import type * as z from "zod";
import type { Warned } from "../core/notice.js";
import type { CallOptions } from "../core/run.js";
import type { Calls } from "../service/callable.js";

/** The inputs of a tool besides its arguments. */
export interface ToolContext {
  service: Calls;
  workspace: string;
  /** The budget in tokens. */
  budget: number;
  /** The request fields that all tools share. */
  common: { model?: string; useWorkingSet: false };
  options: CallOptions;
}

export interface ToolOutput extends Warned {
  text: string;
}

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  title: string;
  description: string;
  schema: Schema;
  defaultBudget: number;
  run(input: z.output<Schema>, context: ToolContext): Promise<ToolOutput>;
}
