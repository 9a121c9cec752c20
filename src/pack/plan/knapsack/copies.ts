import { getOrCreate } from "../../../core/collections.js";
import type { CorpusFile } from "../../../core/files.js";
import type { LineRange } from "../../../core/outline.js";
import type { Plan } from "../plan.js";
import type { Sheet } from "../sheet.js";

/** Tells text that another file in the plan shows already, as amalgamated and copied code does. */
export class Copies {
  /** For each line that is shown, the files that show it. */
  readonly #holders = new Map<string, Set<Sheet>>();
  readonly #byHash = new Map<string, Sheet>();

  constructor(
    private readonly plan: Plan,
    private readonly leastLength: number,
  ) {
    for (const { sheet, ranges } of plan.entries.values())
      for (const range of ranges) this.note(sheet, range);
  }

  note(sheet: Sheet, range: LineRange): void {
    getOrCreate(this.#byHash, sheet.file.hash, () => sheet);
    for (const line of sheet.lines.slice(range).split("\n"))
      getOrCreate(this.#holders, line.trim(), () => new Set()).add(sheet);
  }

  /** Another file with the same bytes, of which something is shown. */
  twinOf({ file }: { file: CorpusFile }): Sheet | undefined {
    const twin = this.#byHash.get(file.hash);
    return twin?.file.path === file.path ? undefined : twin;
  }

  /** The file that shows these lines. It need not be divided into the same chunks. */
  originalOf(sheet: Sheet, range: LineRange): Sheet | undefined {
    const twin = this.twinOf(sheet);
    const text = sheet.lines.slice(range).trim();
    if (twin || text.length < this.leastLength) return twin;
    const longest = text.split("\n").reduce((a, b) => (b.length > a.length ? b : a));
    return [...(this.#holders.get(longest.trim()) ?? [])].find(
      (other) =>
        other !== sheet && this.plan.rangesOf(other).some((shown) => other.lines.slice(shown).includes(text)),
    );
  }
}
