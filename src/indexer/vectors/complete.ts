import { sum } from "../../core/collections.js";
import { type Embedder, ModelError } from "../../models/model.js";
import { formatNumber, listSome, plural } from "../../text/wording.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { Source } from "../source.js";
import { Filler, ResizedError } from "./filler.js";
import type { Ground } from "./ground.js";
import { knownSpace, shelfOf, takeStock } from "./stock.js";

export interface Completion {
  /** How many texts the model embedded. */
  embedded: number;
  /** How many tokens went to a remote model. */
  sentTokens: number;
  /** Why vectors are still missing. */
  problem?: ModelError;
}

/** Embeds all that these indexed files lack. The caller holds the vector lock. */
export async function completeVectors(
  ground: Ground,
  sources: readonly Source[],
  force: boolean,
): Promise<Completion> {
  const { choice, run, store } = ground;
  const completion: Completion = { embedded: 0, sentTokens: 0 };
  let filler: Filler | undefined;
  try {
    const isDoubted = force || (store.vectorNotes(choice.name).problem?.isOfSearch ?? false);
    if (isDoubted || (await takeStock(ground, sources)).pending.length > 0) {
      const embedder = await choice.load(run);
      filler = new Filler(ground, embedder, force);
      await fillAll(ground, { embedder, filler, sources, isDoubted }, completion);
    }
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    completion.problem = error;
  }
  completion.embedded = filler?.embedded ?? 0;
  completion.problem ??= filler && refusalProblem(ground, filler);
  await noteProblem(ground, completion.problem);
  const space = knownSpace(ground);
  if (space && !space.isSettled && !completion.problem)
    await store.write("saveVectorSize", shelfOf(ground), space.embedder, { ...space, isSettled: true });
  return completion;
}

interface Work {
  embedder: Embedder;
  filler: Filler;
  sources: readonly Source[];
  /** Whether to ask the model for a vector even if none is missing. */
  isDoubted: boolean;
}

async function fillAll(ground: Ground, work: Work, completion: Completion): Promise<void> {
  const { embedder, filler, sources, isDoubted } = work;
  try {
    // All may be kept already, and then only asking shows whether the model is still the same.
    if (isDoubted && knownSpace(ground)) await filler.check(await embedder.embedQuery("size", ground.run));
    const { pending } = await takeStock(ground, sources);
    if (ground.choice.isRemote) await send(ground, filler, pending, completion);
    else await filler.fill(pending, true);
  } catch (error) {
    // This happens once at most.
    if (!(error instanceof ResizedError)) throw error;
    await fillAll(ground, { ...work, isDoubted: false }, completion);
  }
}

/** Counts first, and sends nothing if that is over the cap. */
async function send(
  ground: Ground,
  filler: Filler,
  pending: readonly Source[],
  completion: Completion,
): Promise<void> {
  const { run, settings, choice, store } = ground;
  const { count } = await loadTokenizer("o200k_base");
  let total = 0;
  for await (const texts of filler.unknown(pending)) total += sum(texts, count);
  if (total > settings.maxTokens) {
    throw new ModelError(
      `Embedding would send about ${plural(total, "token")} to ${choice.name}, and the cap is ${formatNumber(settings.maxTokens)}, so nothing was sent.`,
      "Raise REPOBRIEF_EMBEDDER_MAX_TOKENS, or leave files out with .aiignore.",
    );
  }
  if (!store.vectorNotes(choice.name).isApproved)
    await store.write("saveVectorNotes", choice.name, { isApproved: true });
  if (total > 0) run.progress("sending", 0, total);
  let sent = 0;
  await filler.fill(pending, true, (texts) => {
    const tokens = sum(texts, count);
    sent += tokens;
    completion.sentTokens += tokens;
    run.progress("sending", Math.min(sent, total), total);
  });
}

export function refusalProblem({ choice }: Ground, { refusals }: Filler): ModelError | undefined {
  const [reason] = refusals.values();
  if (reason === undefined) return undefined;
  return new ModelError(
    `${choice.name} would not take part of ${listSome([...refusals.keys()], 3)}: ${reason.replace(/\.$/, "")}.`,
    "Keyword search still covers it, and `repobrief index` tries it again.",
  );
}

/** Records it for `status` and for later searches, or that there is none. */
export async function noteProblem(
  { store, choice }: Ground,
  error: ModelError | undefined,
  isOfSearch = false,
): Promise<void> {
  if (!error && !store.vectorNotes(choice.name).problem) return;
  const problem = error && { message: error.message, hint: error.hint, time: store.clock.now(), isOfSearch };
  await store.write("saveVectorNotes", choice.name, { problem });
}
