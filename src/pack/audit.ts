import { required } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { mergedCoverLine } from "../core/ranges.js";
import type { Run } from "../core/run.js";
import type { SecretGuard } from "../secrets/guard.js";
import { findSecrets } from "../secrets/secrets.js";
import { encodingWarnings } from "../text/encodings.js";
import { shownPath } from "../text/shown-path.js";
import { listSome } from "../text/wording.js";
import type { MappedFile } from "./code-map.js";
import type { PackContext } from "./pack-context.js";
import type { Entry } from "./plan/plan.js";
import { shownSignatures } from "./plan/signature-block.js";
import { isKnownClean } from "./redacted-corpus.js";

const PATHS_NAMED = 5;

/**
 * Checks everything that the entries show for secrets, warns of anything misleading,
 * and returns the symbols shown.
 */
export async function auditEntries(
  entries: readonly Entry[],
  { corpus, loader, selection, run }: Pick<PackContext, "corpus" | "loader" | "selection" | "run">,
  guard: SecretGuard,
): Promise<MappedFile[]> {
  const mapped: MappedFile[] = [];
  for (const entry of entries) {
    await run.pause();
    const { file, outline } = entry.packFile;
    const signatures = new Set(shownSignatures(entry));
    const symbols = outline.symbols.filter(
      (symbol) => signatures.has(symbol) || mergedCoverLine(entry.ranges, symbol.line),
    );
    const features = loader.features.get(file.path);
    if (entry.ranges.length > 0)
      guard.checkFound(file.path, features?.secrets ?? findSecrets(await corpus.text(file)), entry.ranges);
    if (!isKnownClean(outline, features)) {
      const original = guard.mode === "redact" ? (await corpus.outlines([file]))[0] : outline;
      await guard.checkOutline(file.path, required(original, "an outline"), symbols, () => corpus.text(file));
    }
    mapped.push({ file, outline, symbols });
  }

  // A parse problem gets a warning only if it may have cost requested code, or left a file without text or
  // symbols. Other problems are noted in the file's signatures and in the code map's `partial`.
  const asked = new Set([...selection.named.map(({ file }) => file), ...selection.mapped]);
  const isAffected = ({ packFile, ranges }: Entry): boolean =>
    ranges.length > 0 && packFile.isWhole(ranges)
      ? packFile.lines.text === ""
      : asked.has(packFile.file) || packFile.outline.symbols.length === 0;
  warnOfProblems(
    run,
    entries.filter(isAffected).map(({ packFile }) => packFile),
  );
  warnOfFiles(
    run,
    "Long embedded data is shortened, and `show` gives it in full",
    entries
      .filter(({ packFile, ranges }) => packFile.lacksData(ranges))
      .map(({ packFile }) => [packFile.file]),
  );
  for (const warning of encodingWarnings(
    mapped.map(({ file }) => file),
    corpus,
  ))
    run.warn(warning);
  return mapped;
}

export function warnOfProblems(run: Run, files: readonly Pick<MappedFile, "file" | "outline">[]): void {
  const partial = files.filter(({ outline }) => outline.problem);
  warnOfFiles(
    run,
    "Partly parsed, so symbols may be missing",
    partial.map(({ file, outline }) => [file, outline.problem]),
  );
}

export function warnOfFiles(
  run: Run,
  what: string,
  files: readonly (readonly [CorpusFile, string?])[],
): void {
  const names = files.map(([{ path }, note]) => shownPath(run, path) + (note ? ` (${note})` : ""));
  if (names.length > 0) run.warn(`${what}: ${listSome(names, PATHS_NAMED)}.`);
}
