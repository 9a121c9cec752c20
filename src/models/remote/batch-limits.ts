import type { BatchSize, Provider } from "./provider.js";

export interface Item {
  index: number;
  text: string;
  tokens: number;
}

/** Every server accepts a text of this many tokens, so a shorter text was rejected for another reason. */
const MIN_TEXT_LIMIT = 100;

/** How much to send at once: the provider's documented limits, and the limits learned from its rejections. */
export class BatchLimits {
  readonly #max: BatchSize;
  readonly #learned: BatchSize[] = [];
  #isolationThreshold: number;

  constructor({ batch, textTokens }: Provider) {
    this.#max = batch;
    this.#isolationThreshold = textTokens + 1;
  }

  allows(batch: readonly Item[]): boolean {
    if (batch.length === 1) return true;
    const tokens = tokensOf(batch);
    if (batch.length > this.#max.count || tokens > this.#max.tokens) return false;
    if (batch.some((item) => item.tokens >= this.#isolationThreshold)) return false;
    // A rejection does not say whether the count or the tokens were too high, so a batch may stay under either. If that
    // guess is wrong, the next rejection tightens the limit.
    return this.#learned.every((limit) => batch.length <= limit.count || tokens <= limit.tokens);
  }

  /** Records that a batch was too large, although each of its texts was accepted. */
  shrinkBelow(batch: readonly Item[]): void {
    this.#learned.push({ count: Math.ceil(batch.length / 2), tokens: tokensOf(batch) / 2 });
  }

  /** Records that a text had to be split. Texts as long are then sent alone, so that they cannot fail a whole batch. */
  isolateFrom({ tokens }: Item): void {
    if (tokens >= MIN_TEXT_LIMIT) this.#isolationThreshold = Math.min(this.#isolationThreshold, tokens);
  }
}

/** Yields batches lazily, so that each respects the limits learned from the batches before it. */
export function* batchesOf(
  texts: readonly string[],
  countTokens: (text: string) => number,
  limits: BatchLimits,
): Generator<Item[]> {
  let batch: Item[] = [];
  for (const [index, text] of texts.entries()) {
    const item = { index, text, tokens: countTokens(text) };
    if (!limits.allows([...batch, item])) {
      yield batch;
      batch = [];
    }
    batch.push(item);
  }
  if (batch.length > 0) yield batch;
}

function tokensOf(batch: readonly Item[]): number {
  return batch.reduce((sum, { tokens }) => sum + tokens, 0);
}
