import { getOrCreate } from "../../../core/collections.js";
import { isVendored, roleOf } from "../../../core/file-role.js";
import type { CorpusFile } from "../../../core/files.js";
import { findPath } from "../../../core/lists.js";
import { coversLine } from "../../../core/ranges.js";
import { keyOf, type Mention } from "../../../graph/graph.js";
import type { PackContext } from "../../pack-context.js";
import type { Entry, Plan } from "../plan.js";
import type { Tuning } from "./tuning.js";

/** A symbol that the chosen lines mention. */
interface Use {
  file: CorpusFile;
  symbol: number;
  /** The best of the files that mention the symbol. */
  user: string;
  weight: number;
}

/** A new file's label and one signature seldom cost less than this, so with less room its outline is not read. */
const LEAST_FILE_TOKENS = 25;

/** Adds the signatures of the types and functions that a plan's source uses. */
export class UsedSignatures {
  /** Mentions are cached, since a plan may be redone several times. */
  readonly #mentions = new Map<string, Promise<Mention[]>>();

  constructor(
    private readonly context: PackContext,
    private readonly tuning: Tuning,
  ) {}

  /** `users` are the files whose lines count, best first. The default is the first few with source. */
  async add(plan: Plan, limit: number, users?: readonly Entry[]): Promise<void> {
    const { loader, retrievers } = this.context;
    if (!retrievers.includes("graph")) return;
    const uses = await this.#find(
      users ??
        [...plan.entries.values()].filter(({ ranges }) => ranges.length > 0).slice(0, this.tuning.usingFiles),
    );
    for (const { file, symbol, user } of uses) {
      if (plan.used >= limit) return;
      if (limit - plan.used < LEAST_FILE_TOKENS && !plan.entries.has(file.path)) continue;
      const [packFile] = await loader.withOutlines([file]);
      const used = packFile?.outline.symbols[symbol];
      if (!packFile || !used || used.kind === "module" || coversLine(plan.rangesOf(packFile), used.line))
        continue;
      // A type's name alone adds nothing to its mention, so its fields come too.
      const fields = packFile.outline.symbols.filter(
        ({ container, kind }) => container === symbol && (kind === "property" || used.kind === "interface"),
      );
      const inclusion = { packFile, reasons: [`used by ${user}`] };
      const isAdded =
        (fields.length <= this.tuning.mostFields &&
          plan.addSignatures(inclusion, [used, ...fields], limit)) ||
        plan.addSignatures(inclusion, [used], limit);
      if (isAdded && user !== file.path) plan.addReasons(inclusion);
    }
  }

  /** Finds the symbols that these files use: those of other files first, and then the most used. */
  async #find(users: readonly Entry[]): Promise<Use[]> {
    const { corpus, selection, collapser, run } = this.context;
    const uses = new Map<string, Use>();
    for (const [rank, { packFile, ranges }] of users.entries()) {
      await run.pause();
      const user = packFile.file.path;
      const mentions = getOrCreate(this.#mentions, user, async () => (await corpus.graph()).resolvedIn(user));
      for (const { line, kind, target } of await mentions) {
        const { path, symbol } = target;
        if (symbol === undefined || kind === "import") continue;
        const file = coversLine(ranges, line) ? findPath(selection.scope, path) : undefined;
        // A use in a better file counts for more.
        if (file)
          getOrCreate(uses, keyOf(target), () => ({ file, symbol, user, weight: 0 })).weight +=
            1 / (1 + rank);
      }
    }
    const inParts = new Set(selection.named.flatMap(({ file }) => (selection.fixed.has(file) ? file : [])));
    for (const file of selection.mapped) inParts.delete(file);
    const files = [...new Set(Array.from(uses.values(), ({ file }) => file))].filter(
      (file) => !inParts.has(file) && roleOf(file.path) !== "test" && !isVendored(file.path),
    );
    const allowed = new Set(collapser.keep(files));
    const isOwn = ({ file, user }: Use): number => Number(file.path === user);
    return [...uses.values()]
      .filter(({ file }) => allowed.has(file))
      .sort((a, b) => isOwn(a) - isOwn(b) || b.weight - a.weight);
  }
}
