import { required } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import { noticesOf } from "../core/notice.js";
import type { CallOptions } from "../core/run.js";
import type { ToolCall, ToolReply } from "../daemon/protocol.js";
import type { Calls } from "../service/callable.js";
import { largestFitting } from "../text/fitting.js";
import { shorten } from "../text/lines.js";
import { plural } from "../text/wording.js";
import { modelOfClient } from "../tokens/model-names.js";
import { describeFailure, describeWarning } from "./advice.js";
import { limitsOf, type ResultLimits } from "./clients.js";
import type { ToolOutput } from "./tool.js";
import { TOOLS } from "./tools.js";

/** The room that is kept free for warnings. It serves as a token count too, since a token has at least one byte. */
const WARNING_BYTES = 1000;
const WARNING_LENGTH = 300;
/** The typical bytes per token of numbered source, so that the first attempt is seldom too long. */
const BYTES_PER_TOKEN = 3.5;
const MAX_ATTEMPTS = 4;
const MIN_BUDGET = 300;
const CUT = "[Cut to fit this client. Ask for less, or give a `budget`.]\n";

/** Runs a tool on validated input. An error that the caller can act on becomes a reply instead of an exception. */
export async function runTool(service: Calls, call: ToolCall, options: CallOptions): Promise<ToolReply> {
  const { name, workspace, cwd, client } = call;
  const { budget: given, ...input } = call.input;
  const tool = required(TOOLS.get(name), `the tool ${name}`);
  // An agent edits the files on disk, so an editor's unsaved text would give it wrong lines.
  const common = { model: call.model ?? modelOfClient(client ?? ""), useWorkingSet: false } as const;
  const run = (budget: number): Promise<ToolOutput> =>
    tool.run(input, { service, workspace, budget, common, options: { ...options, cwd } });
  try {
    const output =
      typeof given === "number"
        ? await run(given)
        : await withinLimits(run, tool.defaultBudget, limitsOf(client));
    return { texts: [output.text, warningsText(output)].filter(Boolean), isError: false };
  } catch (error) {
    if (!(error instanceof RepobriefError) || error.code === "service_closed") throw error;
    return { texts: [describeFailure(error)], isError: true };
  }
}

/** Runs a tool within a client's limits. Budgets are in tokens, so a text with too many bytes is redone smaller. */
async function withinLimits(
  run: (budget: number) => Promise<ToolOutput>,
  wanted: number,
  limits: ResultLimits,
): Promise<ToolOutput> {
  const maxBytes = limits.bytes - WARNING_BYTES;
  let budget = Math.min(wanted, limits.tokens - WARNING_BYTES, Math.floor(maxBytes / BYTES_PER_TOKEN));
  for (let attempt = 1; ; attempt++) {
    const output = await run(budget);
    const bytes = Buffer.byteLength(output.text);
    if (bytes <= maxBytes) return output;
    if (attempt === MAX_ATTEMPTS || budget === MIN_BUDGET) {
      const lines = output.text.split(/(?<=\n)/);
      const textOf = (count: number): string => lines.slice(0, count).join("") + CUT;
      const count = largestFitting(lines.length, (each) => Buffer.byteLength(textOf(each)) <= maxBytes);
      return { ...output, text: textOf(count) };
    }
    budget = Math.max(MIN_BUDGET, Math.floor((0.9 ** attempt * budget * maxBytes) / bytes));
  }
}

function warningsText(output: ToolOutput): string {
  const lines = noticesOf(output).map((notice) => shorten(describeWarning(notice), WARNING_LENGTH));
  const textOf = (count: number): string =>
    [
      ...lines.slice(0, count),
      ...(count < lines.length ? [`And ${plural(lines.length - count, "more warning")}.`] : []),
    ].join("\n");
  return textOf(largestFitting(lines.length, (count) => Buffer.byteLength(textOf(count)) < WARNING_BYTES));
}
