import { sum } from "../../core/collections.js";
import type { FileId } from "../../core/files.js";
import { Run } from "../../core/run.js";
import { type Embedder, ModelError } from "../../models/model.js";
import { withFreeLock } from "../../store/writer-lock.js";
import { formatNumber, plural } from "../../text/wording.js";
import { noteProblem, refusalProblem } from "./complete.js";
import type { VectorContext } from "./context.js";
import { type Coverage, knownSpace, measureCoverage } from "./coverage.js";
import { withEditDeadline } from "./deadlines.js";
import { compactVectors, Filler, ResizedError } from "./filler.js";
import { sendableAmong } from "./sendable.js";

/** The most text that a search embeds before it answers. Anything larger is left to the background. */
const INLINE_BYTES = 8 * 1024 * 1024;
/** The most texts that a search waits for a slow model to embed. That is enough for one edit. */
const INLINE_TEXTS = 8;
/** After a failure, nothing is tried again in the background for this long. */
const RETRY_AFTER_MS = 15 * 60 * 1000;

/** Embeds the missing vectors, if they are few enough for a search to wait for. */
export async function catchUp(
  context: VectorContext,
  embedder: Embedder,
  coverage: Coverage,
): Promise<Coverage> {
  const { view } = context;
  if (coverage.untried.length === 0 || sum(coverage.untried, (id) => view.table.at(id).size) > INLINE_BYTES)
    return coverage;
  const { untried } = coverage;
  try {
    if (embedder.kind === "static") await new Filler(context, embedder).fill(view.sourcesAt(untried), true);
    else {
      const filler = new Filler(context, context.choice.isRemote ? withEditDeadline(embedder) : embedder);
      // Under the lock, so that two processes do not both pay for one text.
      await withFreeLock(context.store.layout.vectorLock, () =>
        catchUpWithSlowModel(context, filler, untried),
      );
    }
  } catch (error) {
    if (error instanceof ModelError) noteProblem(context, error, true);
    // After a change of dimensions every file is pending, which the coverage reports.
    else if (!(error instanceof ResizedError)) throw error;
  }
  if (view.leaveUpkeep) view.leaveUpkeep();
  else context.afterReply(() => compactVectors(context, new Run()));
  return measureCoverage(context);
}

async function catchUpWithSlowModel(
  context: VectorContext,
  filler: Filler,
  untried: readonly FileId[],
): Promise<void> {
  const { view } = context;
  const sendable = new Set(sendableAmong(context, untried));
  const sources = view.sourcesAt([...sendable]);
  let mayAsk = true;
  const wanted: string[] = [];
  for await (const texts of filler.unknown(sources)) {
    for (const text of texts) wanted.push(text);
    // No text has more tokens than bytes.
    const isWithinCap =
      !context.choice.isRemote ||
      sum(wanted, (text) => Buffer.byteLength(text)) <= context.settings.maxTokens;
    mayAsk = wanted.length <= INLINE_TEXTS && isWithinCap;
    if (!mayAsk) break;
  }
  if (mayAsk || knownSpace(context)) await filler.fill(sources, mayAsk);
  // Files that may not be sent can still use vectors that were paid for earlier.
  if (knownSpace(context))
    await filler.fill(view.sourcesAt(untried.filter((id) => !sendable.has(id))), false);
  const problem = refusalProblem(context, filler);
  if (problem) noteProblem(context, problem);
}

function isAllowed(context: VectorContext): boolean {
  return !context.choice.isRemote || sendableAmong(context, measureCoverage(context).pending).length > 0;
}

/** Leaves the remaining files to the background, unless that failed recently or is not allowed. */
export async function deferRest(context: VectorContext): Promise<boolean> {
  const { store, choice, view } = context;
  const { problem } = store.notes.vectors(choice.name);
  const isBackingOff = problem !== undefined && store.clock.now() - problem.time < RETRY_AFTER_MS;
  return view.isPrimary && isAllowed(context) && !isBackingOff && context.defer();
}

/** Describes which vectors are missing, and how they will be made. */
export async function describeMissing(context: VectorContext, coverage: Coverage): Promise<string> {
  const [{ store, choice, view }, { embedded, missing }] = [context, coverage];
  const lack = `Vectors are missing for ${formatNumber(missing)} of ${plural(embedded + missing, "chunk")}, so those were searched by their words alone.`;
  if (await deferRest(context)) return `${lack} They are being made in the background.`;
  const { problem } = store.notes.vectors(choice.name);
  if (problem) return `${lack} ${problem.message} ${problem.hint}`;
  if (!view.isPrimary) return `${lack} Only the working tree is embedded in full.`;
  if (!choice.isRemote) return `${lack} \`repobrief index\` makes them.`;
  return `${lack} ${describeCost(context, coverage)}`;
}

/** Estimates what indexing would send. It is an upper bound, since some chunks may have cached vectors. */
export function describeCost({ choice, view }: VectorContext, { pending }: Coverage): string {
  const tokens = Math.ceil(sum(pending, (id) => view.table.at(id).size) / 4);
  return `\`repobrief index\` sends all that ${choice.name} has never embedded, up to roughly ${plural(tokens, "token")}. Name paths after it to send only those.`;
}
