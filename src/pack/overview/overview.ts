import { seenFrom } from "../../core/current-folder.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { rangeOf } from "../../core/outline.js";
import { PARSE_BYTES, type Scorer } from "../../rank/scorer.js";
import type { WorkingSetBoost } from "../../rank/working-set.js";
import { MAX_BYTES_PER_TOKEN } from "../collapse/leave-out.js";
import type { PackContext } from "../pack-context.js";
import type { PackFileLoader } from "../plan/pack-file.js";
import type { Plan } from "../plan/plan.js";
import { Application } from "./application/application.js";
import { isSource } from "./areas.js";
import { findSignatureCandidates } from "./candidates.js";
import { addDocuments } from "./documents.js";
import { isPublished, listPackages, type PackageList } from "./package-list.js";
import { writeTable } from "./package-table.js";
import { addFirstSteps, addSteps, orderSignatures, type SignatureOrder } from "./shares.js";
import type { TableStyle } from "./table-types.js";

/** Shares of the budget. All source that is shown in full, including documents, stays below `full`. */
const SHARES = { full: 0.7, table: 0.25, open: 0.25, changed: 0.15, entries: 0.15, side: 0.04 };
/** A change to more files than this is a bulk edit, in which no file stands out. */
const MAX_CHANGED = 20;
const MAX_MAIN_FILES = 12;
/** The tokens of the markup around the table. */
const TABLE_FRAME = 20;

/** Describes a repository that does not fit in the budget, when there is no task. */
export class Overview {
  private constructor(
    private readonly context: PackContext & TableStyle,
    private readonly files: readonly CorpusFile[],
    readonly scorer: Scorer,
    private readonly packages: PackageList,
    private readonly order: SignatureOrder,
    private readonly application: Application,
  ) {}

  /** Does the work that can be reused for any budget up to `tokens`. `files` must be sorted by path. */
  static async prepare(
    context: PackContext & TableStyle,
    files: readonly CorpusFile[],
    tokens: number,
  ): Promise<Overview> {
    const found = await findSignatureCandidates(context, files, {
      tokens,
      maxParseBytes: PARSE_BYTES.wholeRepository,
    });
    const packages = await listPackages(context.corpus, found, { files, tokens: tokens * SHARES.table });
    const application = await Application.describe(context, files, found.scorer.graph);
    return new Overview(context, files, found.scorer, packages, orderSignatures(found), application);
  }

  async fill(plan: Plan, limit: number): Promise<void> {
    const { loader, boost, collapser, tokenizer } = this.context;
    const { firstSteps, exported, internal, side } = this.order;
    const quotations = this.application.fill(plan, limit);
    const tableTokens = Math.min(limit * SHARES.table, (limit - plan.used) / 2);
    plan.table = writeTable(this.packages, tableTokens - TABLE_FRAME, {
      ...this.context,
      currentFolder: this.context.corpus.currentFolder,
    });
    plan.table.quotations.push(...quotations);
    if (plan.table.text) plan.used += tokenizer.count(plan.table.text) + TABLE_FRAME;

    let full = limit * SHARES.full;
    const addInFull = async (share: number, add: (upTo: number) => Promise<void>): Promise<void> => {
      const before = plan.used;
      await add(Math.min(limit, before + Math.min(full, limit * share)));
      full -= plan.used - before;
    };
    const addWhole = async (paths: readonly string[], reason: string, share: number): Promise<void> => {
      const isShort = ({ size }: CorpusFile): boolean => size <= limit * share * MAX_BYTES_PER_TOKEN;
      const files = await collapser.inspect(
        paths.flatMap((path) => findPath(this.files, path) ?? []).filter(isShort),
      );
      await addInFull(share, async (upTo) => {
        for (const packFile of await loader.withText(files))
          plan.addSource({ packFile, reasons: [reason] }, [packFile.lines.all], upTo);
      });
    };

    const reasons = ["a main file of the project"];
    await addInFull(1, () => addDocuments(plan, this.context, this.files, limit));
    addFirstSteps(plan, firstSteps, reasons, limit);
    await addInFull(SHARES.open, (upTo) => addOpenFiles(plan, { loader, boost, files: this.files }, upTo));
    const changed = this.files
      .filter((file) => boost.isInWorkingSet(file.path) && isSource(seenFrom(this.context.corpus, file)))
      .map(({ path }) => path);
    const working = changed.length <= Math.min(MAX_CHANGED, this.files.length / 2) ? changed : [];
    await addWhole(working, "in the working set", SHARES.changed);
    if (!addSteps(plan, exported, reasons, limit)) return;

    const entries = this.packages.rows.flatMap(({ area }) =>
      isPublished(area) ? (area.owner?.entries ?? []) : [],
    );
    await addWhole(entries, "an entry point", SHARES.entries);
    await addWhole(working, "in the working set", SHARES.full);
    addSteps(plan, internal, reasons, limit);
    const main = [...new Set(exported.map(({ packFile }) => packFile.file.path))].slice(0, MAX_MAIN_FILES);
    await addWhole(main, "a main file of the project", SHARES.full);
    const hasSource = exported.length + internal.length > 0;
    addSteps(
      plan,
      side,
      ["an example, test or document"],
      hasSource ? Math.min(limit, plan.used * (1 + SHARES.side)) : limit,
    );
  }
}

/** Adds each open file whole or, if it does not fit, the definition at its cursor. */
async function addOpenFiles(
  plan: Plan,
  { loader, boost, files }: { loader: PackFileLoader; boost: WorkingSetBoost; files: readonly CorpusFile[] },
  upTo: number,
): Promise<void> {
  for (const { path, line: cursor = 0 } of boost.open) {
    const file = findPath(files, path);
    for (const packFile of await loader.withText(file ? [file] : [])) {
      // An editor's text can be longer than what is saved.
      const line = Math.min(cursor, packFile.lines.all.endLine);
      const around = packFile.outline.symbols
        .filter((symbol) => symbol.line <= line && line <= symbol.endLine)
        .map(rangeOf);
      const chunks = packFile.outline.chunks.filter(
        ({ startLine, endLine }) => startLine <= line && line <= endLine,
      );
      [packFile.lines.all, ...around, ...chunks].some((range) =>
        plan.addSource({ packFile, reasons: ["open"] }, [range], upTo),
      );
    }
  }
}
