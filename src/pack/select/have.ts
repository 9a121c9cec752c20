import { getOrCreate } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import type { CorpusFile } from "../../core/files.js";
import { withAdvice } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import { mergeRanges } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Lines } from "../../text/lines.js";
import { emptyTarget, resolveTargetOrName, unknownTarget } from "./named-targets.js";
import type { Target } from "./targets.js";

const ALL_LINES: readonly LineRange[] = [{ startLine: 1, endLine: Number.POSITIVE_INFINITY }];
const BAD_TARGET = new Set(["path_not_found", "symbol_not_found", "invalid_request"]);

/** The code that the caller has already, and that a pack therefore leaves out. */
export class KnownCode {
  constructor(private readonly byPath: ReadonlyMap<string, readonly LineRange[]> = new Map()) {}

  /**
   * A target that is not found only causes a warning, since the caller's copy may be older than the files.
   */
  static async resolve(corpus: Corpus, targets: readonly string[], run: Run): Promise<KnownCode> {
    const wholes: CorpusFile[] = [];
    const partsOf = new Map<CorpusFile, LineRange[]>();
    for (const text of new Set(targets)) {
      await run.pause();
      for (const target of await resolveOrWarn(corpus, text, run)) {
        if (target.kind === "unusable") continue;
        if (target.kind !== "file") for (const file of target.files) wholes.push(file);
        else if (target.parts) getOrCreate(partsOf, target.file, () => []).push(...target.parts);
        else wholes.push(target.file);
      }
    }
    const byPath = new Map(wholes.map(({ path }) => [path, ALL_LINES]));
    for (const [file, parts] of partsOf)
      if (!byPath.has(file.path))
        byPath.set(file.path, withBlankLines(parts, new Lines(await corpus.text(file))));
    return new KnownCode(byPath);
  }

  get isEmpty(): boolean {
    return this.byPath.size === 0;
  }

  /** Returns sorted, disjoint ranges. The range of a whole file ends at Infinity. */
  rangesOf(path: string): readonly LineRange[] {
    return this.byPath.get(path) ?? [];
  }

  hasWhole(path: string): boolean {
    return this.byPath.get(path) === ALL_LINES;
  }
}

async function resolveOrWarn(corpus: Corpus, text: string, run: Run): Promise<Target[]> {
  try {
    const targets = await resolveTargetOrName(corpus, text, run);
    for (const target of targets)
      if (target.kind === "glob" && target.files.length === 0) throw emptyTarget(text, "glob");
    return targets;
  } catch (thrown) {
    const error = unknownTarget(text, thrown);
    if (!(error instanceof RepobriefError && BAD_TARGET.has(error.code))) throw error;
    run.warn({
      code: "unknown_target",
      message: withAdvice(`--have leaves out nothing for one target. ${error.message}`, error.generalHint),
      remedy: error.remedy,
    });
    return [];
  }
}

/** Widens the parts over the blank lines around them, which would otherwise be shown as slices of their own. */
function withBlankLines(parts: readonly LineRange[], lines: Lines): readonly LineRange[] {
  const ranges = mergeRanges(
    parts.map(({ startLine, endLine }) => {
      while (startLine > 1 && lines.isBlank(startLine - 1)) startLine--;
      while (endLine < lines.count && lines.isBlank(endLine + 1)) endLine++;
      return { startLine, endLine };
    }),
  );
  return ranges[0]?.startLine === 1 && ranges[0].endLine >= lines.count ? ALL_LINES : ranges;
}
