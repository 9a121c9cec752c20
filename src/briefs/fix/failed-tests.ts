import type { ValidationError } from "../../builders/errors/failure.js";
import { roleOf } from "../../core/file-role.js";
import { type LineRange, rangeOf } from "../../core/outline.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import type { PackFile } from "../../pack/plan/pack-file.js";
import { enclosingAt, packFileAt, windowAt } from "../excerpts.js";

export interface FailedTest {
  packFile: PackFile;
  range: LineRange;
  error: ValidationError;
}

/** Whether the error came from running a test, rather than from a compiler or a linter. */
function isFromTest({ test, tool, file = "", inWorkspace, trace }: ValidationError): boolean {
  const isThrown = ["python", "pytest", "node", "java", "go", "dotnet", "ruby", "php"].includes(tool);
  const files = [...(inWorkspace ? [file] : []), ...trace.map((frame) => frame.file)];
  return test !== undefined || (isThrown && files.some((path) => roleOf(path) === "test"));
}

/**
 * Finds the source of each error's test. The test's name is tried first, because the error's line may be in a helper.
 */
export async function findFailedTests(
  errors: readonly ValidationError[],
  context: BriefContext,
): Promise<FailedTest[]> {
  const tests: FailedTest[] = [];
  for (const error of errors.filter(isFromTest)) {
    const { file = "", line, inWorkspace, trace, test = "" } = error;
    const frames = inWorkspace ? [{ file, line }, ...trace] : [];
    // `TestCart/empty`, `TestCart.test_add[1]` and `cart::tests::adds` each name one function.
    const name =
      test
        .replace(/[/[].*|(?<=\.\w+)\(.*| with data set .*/s, "")
        .split(/[.:#]/)
        .at(-1) ?? "";
    const definitions = /^\w+$/.test(name) ? await (await context.corpus.graph()).definitionsNamed(name) : [];
    const [only] =
      definitions.length === 1 && roleOf(definitions[0]?.path ?? "") === "test" ? definitions : [];
    const named = definitions.filter(({ path }) => frames.some((frame) => frame.file === path));
    const frame = frames.findLast((each) => roleOf(each.file) === "test");
    const place = named.length === 1 ? named[0] : only;
    const path = place?.path ?? frame?.file;
    if (path === undefined) continue;
    const packFile = await packFileAt(context, path);
    const [symbol, at] = [packFile.outline.symbols[place?.symbol ?? -1], frame?.line ?? 1];
    const range = symbol ? rangeOf(symbol) : (enclosingAt(packFile, at) ?? windowAt(packFile, at));
    tests.push({ packFile, range, error });
  }
  return tests;
}
