import type { CommentMode, FormatName, PhaseName } from "../config/names.js";
import { required, sum } from "../core/collections.js";
import type { Skip } from "../core/files.js";
import { overBudget } from "../core/notice.js";
import type { LineRange } from "../core/outline.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import type { Assessment } from "../rank/confidence.js";
import { loadScorer, PARSE_BYTES } from "../rank/scorer.js";
import type { Signal } from "../rank/weights.js";
import type { WorkingSet } from "../rank/working-set.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../secrets/guard.js";
import type { Corpus } from "../snapshot/corpus.js";
import { largestFitting } from "../text/fitting.js";
import { shorten } from "../text/lines.js";
import { formatNumber } from "../text/wording.js";
import type { Tokenizer } from "../tokens/tokenizer.js";
import { auditEntries, warnOfFiles } from "./audit.js";
import { type Breakdown, breakDown } from "./breakdown.js";
import { type CodeMap, describeCodeMap, hasSummaries, listedSymbols } from "./code-map.js";
import { reportCollapsed } from "./collapse/leave-out.js";
import { compose, mapShares } from "./compose.js";
import { describeFileMap, describeTotals, type FileMap } from "./file-map.js";
import { waysTo } from "./file-tree.js";
import { fitToBudget } from "./fit.js";
import type { Hop } from "./flow/hops.js";
import { flowQuestionOf } from "./flow/question.js";
import { renderPrompt } from "./formats/format.js";
import { formatFrom } from "./formats/from-folder.js";
import { FORMATS } from "./formats/registry.js";
import { createPackContext, type PackContextRequest } from "./pack-context.js";
import type { PhasePlan } from "./phases/phase.js";
import { guardPlan } from "./phases/plan-text.js";
import { type BriefOptions, strategyWith } from "./plan/brief.js";
import { knownOmissions } from "./plan/omissions.js";
import { NO_SYMBOLS } from "./plan/overflow.js";
import { type PackFile, PackFileLoader } from "./plan/pack-file.js";
import { type Entry, type Omission, Plan } from "./plan/plan.js";
import type { Strategy, TestToExtend } from "./plan/plan-context.js";
import { redactedCorpus } from "./redacted-corpus.js";
import { chosenFiles } from "./select/selection.js";
import { skipsFor } from "./select/skips.js";
import type { PackPart } from "./split.js";

export interface PackRequest extends PackContextRequest, BriefOptions {
  task: string;
  phase?: PhaseName;
  budget: number;
  maxFiles: number;
  format: FormatName;
  tokenizer: Tokenizer;
  secrets: SecretMode;
  lineNumbers: boolean;
  /** Default: true. */
  fileMap?: boolean;
  /** False leaves the task out of the text, for a caller who already has it. */
  repeatTask?: boolean;
  comments?: CommentMode;
  /** False leaves `codeMap` empty. Its reference counts need the graph, which the prompt may not. */
  symbols?: boolean;
  /** Whether to give the breakdown, which means counting the text again. */
  explain?: boolean;
  /** The most tokens in each of `parts`. */
  split?: number;
}

export interface SelectedFile {
  /** Set for a file from the team index. `path` is then relative to that repository's root. */
  repo?: string;
  path: string;
  /** The lines of `ranges`, one range after another. */
  content: string;
  language: string;
  tokens: number;
  ranges: LineRange[];
  /** Whether `ranges` is all of the file. */
  whole: boolean;
  reasons: string[];
}

/** A file of which only signatures are shown. */
export interface SignatureFile {
  path: string;
  reasons: string[];
}

export interface FileRanking {
  path: string;
  /** The sum of its signals. */
  score: number;
  signals: Signal[];
}

export interface Pack extends Partial<Assessment> {
  text: string;
  tokens: number;
  fileMap: FileMap;
  codeMap: CodeMap;
  /** How many symbols the text shows, as source or signatures. */
  symbolCount: number;
  selectedFiles: SelectedFile[];
  signatureFiles: SignatureFile[];
  omitted: Omission[];
  skipped: Skip[];
  secrets: SecretFinding[];
  ranking: FileRanking[];
  breakdown?: Breakdown;
  parts?: PackPart[];
  plan?: PhasePlan;
  test?: TestToExtend;
  /** For a question about a flow: its hops, in order. */
  flow?: Hop[];
  index: "complete" | "partial";
  workingSet: WorkingSet;
}

/** A task is cut only if the prompt's frame would exceed both this many tokens and half of the budget. */
const LEAST_FRAME_TOKENS = 128;

export async function pack(corpus: Corpus, request: PackRequest, run: Run): Promise<Pack> {
  const { budget, tokenizer, lineNumbers, comments = "keep" } = request;
  const format = formatFrom(corpus, FORMATS[request.format]);
  const guard = new SecretGuard(request.secrets);
  const loader = new PackFileLoader(redactedCorpus(corpus, guard), {
    format,
    tokenizer,
    lineNumbers,
    comments,
  });
  const context = await createPackContext(corpus, request, loader, run);
  const { selection, collapser, known } = context;

  const newPlan = (room: number): Plan => {
    const plan = new Plan(room, request.maxFiles, known);
    if (request.fileMap === false) plan.mapScope = "none";
    return plan;
  };

  const emptyParts = compose(newPlan(0), context, tokenizer).parts;
  const frameCost = (task: string): number => tokenizer.count(renderPrompt(format, { ...emptyParts, task }));
  const task = fitTask(
    request.repeatTask === false ? "" : guard.clean(request.task),
    (text) => frameCost(text) <= Math.max(LEAST_FRAME_TOKENS, budget / 2),
    run,
  );

  // Only a request without named files, a brief, a phase or `like` spends its budget on a flow.
  const isFree = !request.brief && !request.phase && !request.like && selection.named.length === 0;
  const question = isFree ? flowQuestionOf(request.task) : undefined;
  const flow = question && new (await import("./flow/brief.js")).FlowBrief(question);
  let strategy: Strategy | undefined;
  const draft = await fitToBudget(budget, frameCost(task), async (room) => {
    await run.pause();
    strategy ??= await strategyWith(
      { ...request, brief: flow?.prepare ?? request.brief },
      {
        ...context,
        guard,
        format,
        task: request.task,
        phase: request.phase,
        budget,
        tokenizer,
        clean: (text) => guard.clean(text),
      },
    );
    const plan = newPlan(room);
    const { fileMap, omitted } = mapShares(plan);
    const outcome = await strategy(plan, Number.isFinite(room) ? room - fileMap - omitted : room);
    const { parts, view } = compose(plan, context, tokenizer);
    const prompt = { ...parts, task, notice: commentNotice(plan, comments) };
    const text = renderPrompt(format, prompt);
    return { plan, outcome, view, prompt, text, tokens: tokenizer.count(text) };
  });

  const ranked = [...draft.plan.entries.values()];
  const entries = ranked.toSorted((a, b) => byPath(a.packFile.file, b.packFile.file));
  for (const warning of draft.outcome.warnings) run.warn(warning);
  if (entries.length + draft.plan.sections.length === 0 && draft.plan.omitted.size > 0)
    run.warn(
      [...draft.plan.omitted.values()].every(({ reason }) => reason === NO_SYMBOLS)
        ? "No code is shown, since the files that were chosen for a code map have no symbols."
        : overBudget("No code fits in this budget."),
    );
  const selectedFiles = ranked
    .filter(({ ranges }) => ranges.length > 0)
    .map((entry) => describeEntry(entry, tokenizer));
  const altered = entries.filter(({ packFile, ranges }) =>
    ranges.some((range) => format.alters?.(packFile.shownLines.slice(range))),
  );
  warnOfFiles(
    run,
    "XML cannot hold control characters, so they are shown as symbols",
    altered.map(({ packFile }) => [packFile.file]),
  );
  for (const section of draft.plan.sections) await section.audit?.();
  if ([task, ...draft.plan.sections.map(({ body }) => body)].some((text) => format.alters?.(text)))
    run.warn("XML cannot hold control characters, so they are shown as symbols.");
  if (request.repeatTask !== false) guard.checkText("(task)", request.task);
  for (const { text, file } of draft.plan.table?.quotations ?? [])
    await guard.checkExcerpt(file.path, text, { startLine: 1, endLine: Infinity }, () => corpus.text(file));
  const shown = await auditEntries(entries, context, guard);
  const mapped = request.symbols === false ? [] : shown;
  const scored = mapped.filter(hasSummaries).map(({ file }) => file);
  const scorer =
    draft.outcome.scorer ??
    (scored.length > 0 ? await loadScorer(context, scored, PARSE_BYTES.fewFiles) : undefined);
  await scorer?.cover(scored);
  const codeMap = describeCodeMap(mapped, scorer);
  // A task searches all the files, and only ranks the collapsed ones low.
  const coversAllFiles = draft.outcome.ranking.length === 0 && !request.brief && !request.like;
  const wanted = selection.isExplicit || coversAllFiles ? chosenFiles(selection) : [];
  const collapsed = reportCollapsed(
    collapser,
    wanted.filter(({ path }) => !draft.plan.entries.has(path)),
    run,
  );
  const drawnOn = new Set([...wanted, ...draft.outcome.ranking.map(({ file }) => file)]);
  const had = known.isEmpty ? [] : knownOmissions(draft.plan, [...drawnOn]);
  if (had.length > 0 && entries.length + draft.plan.omitted.size === 0)
    run.warn("--have covers all of the code that was chosen, so none is shown.");
  const selected = waysTo(draft.view.tree, [...draft.plan.entries.keys()]);
  const skipped = skipsFor(await corpus.skipped(), selection);
  const inParts = async (limit: number): Promise<PackPart[]> => {
    if (draft.tokens <= limit) return [{ text: draft.text, tokens: draft.tokens }];
    const { splitPrompt } = await import("./split.js");
    const fileAt = (path: string): PackFile =>
      required(draft.plan.entries.get(path), "a shown file").packFile;
    return splitPrompt(draft.prompt, { limit, format, tokenizer, fileAt, run });
  };
  return {
    ...(request.split !== undefined && { parts: await inParts(request.split) }),
    text: draft.text,
    tokens: draft.tokens,
    fileMap: { ...describeFileMap(draft.view, selected, skipped), ...describeTotals(selection.scope) },
    codeMap,
    symbolCount: sum(shown, ({ symbols }) => listedSymbols(symbols).length),
    selectedFiles,
    signatureFiles: ranked
      .filter(({ ranges }) => ranges.length === 0)
      .map(({ packFile, reasons }) => ({ path: packFile.file.path, reasons: [...reasons] })),
    omitted: [
      ...selection.refused,
      ...draft.plan.omitted.values(),
      ...(draft.outcome.unlisted ?? []),
      ...collapsed,
      ...had,
    ],
    index: scorer?.graph.isComplete === false ? "partial" : "complete",
    workingSet: context.boost.workingSet,
    skipped,
    ...draft.outcome.assessment,
    ...(draft.outcome.test && { test: draft.outcome.test }),
    ...(draft.outcome.facts && { plan: guardPlan(draft.outcome.facts, guard) }),
    ...(flow?.hops.length && { flow: flow.hops }),
    ...(request.explain && { breakdown: breakDown(draft, format, tokenizer) }),
    secrets: guard.report(run),
    ranking: draft.outcome.ranking.map(({ file, score, signals }) => ({
      path: file.path,
      score,
      signals,
    })),
  };
}

/** A reader who edits by matching text must know that the files differ from what is shown. */
function commentNotice({ entries }: Plan, mode: CommentMode): string | undefined {
  if (![...entries.values()].some(({ packFile, ranges }) => packFile.lacksComments(ranges))) return undefined;
  return `Comments are ${mode === "drop" ? "left out" : "shortened"} here, but not in the files. Lines keep their numbers.`;
}

function fitTask(task: string, fits: (text: string) => boolean, run: Run): string {
  const length = largestFitting(task.length, (each) => fits(shorten(task, each)));
  if (length === task.length) return task;
  run.warn(
    overBudget(
      `The task is long for this budget, so only its first ${formatNumber(length)} characters are shown.`,
    ),
  );
  return shorten(task, length);
}

function describeEntry({ packFile, ranges, reasons }: Entry, tokenizer: Tokenizer): SelectedFile {
  const { path, language } = packFile.file;
  const content = ranges.map((range) => packFile.shownLines.slice(range)).join("");
  const whole = packFile.isWhole(ranges);
  return { path, content, language, tokens: tokenizer.count(content), ranges, whole, reasons: [...reasons] };
}
