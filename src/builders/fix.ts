import { runNow } from "../core/steps.js";
import { excerptOf } from "../text/excerpt.js";
import { CONTEXT_LINES } from "../text/truncation.js";
import { withoutQuotedLines } from "../workspace/quoted-lines.js";
import { Assembly, type BuildOptions, type Built, type ContextFile } from "./assembly.js";
import { checkCount, checkText } from "./checks.js";
import {
  analyseOutput,
  type Failure,
  linesAtFault,
  readableOutput,
  type ValidationError,
  type ValidationOutput,
} from "./errors/failure.js";

export interface FixOptions extends BuildOptions {
  /** The workspace. The default is the current folder. */
  root?: string;
  /** The lines to show on each side of an error. The default is 10. */
  contextLines?: number;
}

export type FixContext = Built<{
  status: Failure["status"];
  errors: ValidationError[];
  files: ContextFile[];
  /** The output, without colour codes. */
  output: string;
}>;

/** The share of the budget that source keeps, however large the output is. */
const SOURCE_SHARE = 0.5;
const MAX_FILE_LINES = 500;

/** The errors in a tool's output, and the source around each. */
export function buildFixContext(validation: ValidationOutput, options: FixOptions = {}): FixContext {
  const { root = ".", contextLines = CONTEXT_LINES } = options;
  checkText("output", validation?.output);
  checkCount("contextLines", contextLines);
  const assembly = new Assembly(root, options);
  const { run, guard, truncations } = assembly;
  const readable = readableOutput(validation.output, (reason) =>
    truncations.push({ section: "output", reason }),
  );
  const unquoted = runNow(withoutQuotedLines(assembly.project.rules, readable));
  for (const warning of unquoted.warnings) run.warn(warning);
  const output = guard.pass("(output)", unquoted.output);
  const { status, errors, warnings } = analyseOutput({ ...validation, output }, assembly.finderFor(output));
  for (const warning of warnings) run.warn(warning);
  const listed = assembly.list("errors", errors);
  const files = assembly.files("files", linesAtFault(listed), { contextLines, maxLines: MAX_FILE_LINES });
  const result = { status, errors: listed, files, output: "" };
  result.output = excerptOf(
    output,
    errors.map(({ outputLine }) => outputLine),
    assembly.left(result, SOURCE_SHARE, [output]),
    assembly.count,
  );
  if (result.output !== output) truncations.push({ section: "output", reason: "over the budget" });
  assembly.share("output", result, "output", true);
  return assembly.finish(result);
}
