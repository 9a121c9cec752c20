import { sum } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import { type Embedder, ModelError } from "../../models/model.js";
import { formatNumber, listSome, plural } from "../../text/wording.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { Source } from "../source.js";
import type { VectorContext } from "./context.js";
import { databaseOf, knownSpace, measureCoverage } from "./coverage.js";
import { compactVectors, Filler, ResizedError } from "./filler.js";
import { ChangedModelError, chooseSpace } from "./model-check.js";

export interface Completion {
  /** How many texts the model embedded. */
  embedded: number;
  /** How many tokens went to a remote model. */
  sentTokens: number;
  /** Why vectors are still missing. */
  problem?: ModelError;
}

/** The options of an explicit `index` run. A background run has none. */
export interface IndexRun {
  force: boolean;
  /** The paths that the user named, and so allows to be sent to a remote model. */
  paths: readonly string[];
}

/** Embeds every chunk of these files that lacks a vector. The caller must hold the vector lock. */
export async function completeVectors(
  context: VectorContext,
  files: readonly CorpusFile[],
  asked?: IndexRun,
): Promise<Completion> {
  const { choice, run, store } = context;
  const force = asked?.force ?? false;
  const completion: Completion = { embedded: 0, sentTokens: 0 };
  let filler: Filler | undefined;
  try {
    const hasFailedBefore = force || (store.notes.vectors(choice.name).problem?.isOfSearch ?? false);
    const isAskedOfRemote = asked && choice.isRemote;
    if (isAskedOfRemote || hasFailedBefore || measureCoverage(context, files).pending.length > 0) {
      const embedder = await choice.load(run);
      if (isAskedOfRemote) await chooseSpace(context, embedder, files, force);
      filler = new Filler(context, embedder, { force, isLong: true });
      await fillAll(context, { embedder, filler, files, asked, hasFailedBefore }, completion);
    }
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    completion.problem = error;
  }
  await compactVectors(context);
  completion.embedded = filler?.embedded ?? 0;
  completion.problem ??= filler && refusalProblem(context, filler);
  noteProblem(context, completion.problem);
  const space = knownSpace(context);
  if (space && !space.isSettled && !completion.problem)
    await store.saveVectorSize(databaseOf(context), space.embedder, { ...space, isSettled: true });
  return completion;
}

interface Work {
  embedder: Embedder;
  filler: Filler;
  files: readonly CorpusFile[];
  /** With `force`, existing vectors are stored again, since the chunks may have changed. */
  asked: IndexRun | undefined;
  /** Whether to ask a local model for a vector even if none is missing. */
  hasFailedBefore: boolean;
}

async function fillAll(context: VectorContext, work: Work, completion: Completion): Promise<void> {
  const { embedder, filler, files, asked, hasFailedBefore } = work;
  try {
    // If every vector is cached, only a query can show whether the model is still the same.
    if (hasFailedBefore && !context.choice.isRemote && knownSpace(context))
      await filler.check(await embedder.embedQuery("size", context.run));
    const { view } = context;
    const pending = view.sourcesAt(
      asked?.force ? view.distinct(files) : measureCoverage(context, files).pending,
    );
    if (context.choice.isRemote) await send(context, work, pending, completion);
    else await filler.fill(pending, true);
  } catch (error) {
    // A `Filler` resizes at most once, so this retry cannot loop.
    if (!(error instanceof ResizedError)) throw error;
    await fillAll(context, { ...work, hasFailedBefore: false }, completion);
  }
}

/** Embeds with a remote model. It counts the tokens first, and sends nothing if they exceed the cap. */
async function send(
  context: VectorContext,
  { filler, asked }: Work,
  pending: readonly Source[],
  completion: Completion,
): Promise<void> {
  const { run, settings, choice, consent } = context;
  const { count } = await loadTokenizer("o200k_base");
  let total = 0;
  for await (const texts of filler.unknown(pending)) total += sum(texts, count);
  if (total > settings.maxTokens) {
    throw new ModelError(
      `Embedding would send about ${plural(total, "token")} to ${choice.name}, and the cap is ${formatNumber(settings.maxTokens)}, so nothing was sent.`,
      "Raise REPOBRIEF_EMBEDDER_MAX_TOKENS, or leave files out with .aiignore.",
    );
  }
  if (asked && choice.destination) consent.grant(choice.destination, asked.paths);
  if (total > 0) run.progress("sending", 0, total);
  let sent = 0;
  await filler.fill(pending, true, (texts) => {
    const tokens = sum(texts, count);
    sent += tokens;
    completion.sentTokens += tokens;
    run.progress("sending", Math.min(sent, total), total);
  });
}

export function refusalProblem({ choice }: VectorContext, { refusals }: Filler): ModelError | undefined {
  const [reason] = refusals.values();
  if (reason === undefined) return undefined;
  return new ModelError(
    `${choice.name} would not take part of ${listSome([...refusals.keys()], 3)}: ${reason.replace(/\.$/, "")}.`,
    "Keyword search still covers it, and `repobrief index` tries it again.",
  );
}

/** Records a problem for `status` and for later searches, or clears it if `error` is undefined. */
export function noteProblem(
  { store, choice }: VectorContext,
  error: ModelError | undefined,
  isOfSearch = false,
): void {
  if (!error && !store.notes.vectors(choice.name).problem) return;
  const problem = error && {
    message: error.message,
    hint: error.hint,
    time: store.clock.now(),
    isOfSearch,
    isModelChanged: error instanceof ChangedModelError,
  };
  store.notes.saveVectors(choice.name, { problem });
}
