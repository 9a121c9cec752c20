import { getOrCreate } from "../../../core/collections.js";
import type { CorpusFile } from "../../../core/files.js";
import type { LineRange } from "../../../core/outline.js";
import type { PackFile } from "../pack-file.js";
import type { Plan } from "../plan.js";

/** Detects text that another file in the plan shows already, as happens with amalgamated and copied code. */
export class Copies {
  /** For each line that is shown, the files that show it. */
  readonly #filesByLine = new Map<string, Set<PackFile>>();
  readonly #byHash = new Map<string, PackFile>();

  constructor(
    private readonly plan: Plan,
    private readonly leastLength: number,
  ) {
    for (const { packFile, ranges } of plan.entries.values())
      for (const range of ranges) this.note(packFile, range);
  }

  note(packFile: PackFile, range: LineRange): void {
    getOrCreate(this.#byHash, packFile.file.hash, () => packFile);
    for (const line of packFile.lines.slice(range).split("\n"))
      getOrCreate(this.#filesByLine, line.trim(), () => new Set()).add(packFile);
  }

  /** Finds another file with the same bytes that is at least partly shown. */
  identicalTo({ file }: { file: CorpusFile }): PackFile | undefined {
    const identical = this.#byHash.get(file.hash);
    return identical?.file.path === file.path ? undefined : identical;
  }

  /** Finds another file that already shows this text, even if its chunks are cut differently. */
  originalOf(packFile: PackFile, range: LineRange): PackFile | undefined {
    const identical = this.identicalTo(packFile);
    const text = packFile.lines.slice(range).trim();
    if (identical || text.length < this.leastLength) return identical;
    const longest = text.split("\n").reduce((a, b) => (b.length > a.length ? b : a));
    return [...(this.#filesByLine.get(longest.trim()) ?? [])].find(
      (other) =>
        other !== packFile &&
        this.plan.rangesOf(other).some((shown) => other.lines.slice(shown).includes(text)),
    );
  }
}
