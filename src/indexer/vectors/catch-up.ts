import { sum } from "../../core/collections.js";
import { type Embedder, ModelError } from "../../models/model.js";
import { withFreeLock } from "../../store/writer-lock.js";
import { formatNumber, plural } from "../../text/wording.js";
import type { Source } from "../source.js";
import { noteProblem, refusalProblem } from "./complete.js";
import { Filler, ResizedError } from "./filler.js";
import type { Ground } from "./ground.js";
import { impatient } from "./patience.js";
import { knownSpace, type Stock, takeStock } from "./stock.js";

/** What a search reads for itself, which takes less time than parsing it did. More is left for later. */
const INLINE_BYTES = 8 * 1024 * 1024;
/** How many texts a search waits for a slow model to embed: those of an edit. */
const INLINE_TEXTS = 8;
/** After a failure, nothing is tried again in the background for this long. */
const REST_MS = 15 * 60 * 1000;

/** Embeds what a search can afford to wait for. */
export async function catchUp(ground: Ground, embedder: Embedder, stock: Stock): Promise<Stock> {
  const { untried } = stock;
  if (untried.length === 0 || sum(untried, ({ record }) => record.size) > INLINE_BYTES) return stock;
  try {
    if (embedder.kind === "static") await new Filler(ground, embedder).fill(untried, true);
    else {
      const filler = new Filler(ground, ground.choice.isRemote ? impatient(embedder) : embedder);
      // Under the lock, so that two processes do not both pay for one text.
      await withFreeLock(ground.store.layout.vectorLock, () => catchUpSlowly(ground, filler, untried));
    }
  } catch (error) {
    if (error instanceof ModelError) await noteProblem(ground, error, true);
    // After a change of size all is pending, which the stock shows.
    else if (!(error instanceof ResizedError)) throw error;
  }
  return takeStock(ground);
}

async function catchUpSlowly(ground: Ground, filler: Filler, untried: readonly Source[]): Promise<void> {
  let mayAsk = isAllowed(ground);
  if (!mayAsk && !knownSpace(ground)) return;
  const wanted: string[] = [];
  for await (const texts of mayAsk ? filler.unknown(untried) : []) {
    for (const text of texts) wanted.push(text);
    // No text has more tokens than bytes.
    const isWithinCap =
      !ground.choice.isRemote || sum(wanted, (text) => Buffer.byteLength(text)) <= ground.settings.maxTokens;
    mayAsk = wanted.length <= INLINE_TEXTS && isWithinCap;
    if (!mayAsk) break;
  }
  if (mayAsk || knownSpace(ground)) await filler.fill(untried, mayAsk);
  const problem = refusalProblem(ground, filler);
  if (problem) await noteProblem(ground, problem);
}

function isAllowed({ choice, store }: Ground): boolean {
  return !choice.isRemote || (store.vectorNotes(choice.name).isApproved ?? false);
}

/** Leaves the rest to the background, unless that has just failed or is not allowed. */
export async function deferRest(ground: Ground): Promise<boolean> {
  const { store, choice, view } = ground;
  const { problem } = store.vectorNotes(choice.name);
  const isResting = problem !== undefined && store.clock.now() - problem.time < REST_MS;
  return view.isPrimary && isAllowed(ground) && !isResting && ground.defer();
}

/** Says what is missing, and what will come of that. */
export async function describeLack(ground: Ground, { embedded, missing, pending }: Stock): Promise<string> {
  const { store, choice, view } = ground;
  const lack = `Vectors are missing for ${formatNumber(missing)} of ${plural(embedded + missing, "chunk")}, so those were searched by their words alone.`;
  if (await deferRest(ground)) return `${lack} They are being made in the background.`;
  const { problem } = store.vectorNotes(choice.name);
  if (problem) return `${lack} ${problem.message} ${problem.hint}`;
  if (!view.isPrimary) return `${lack} Only the working tree is embedded in full.`;
  if (!choice.isRemote) return `${lack} \`repobrief index\` makes them.`;
  const tokens = Math.ceil(sum(pending, ({ record }) => record.size) / 4);
  return `${lack} \`repobrief index\` sends them to ${choice.name}: roughly ${plural(tokens, "token")}.`;
}
