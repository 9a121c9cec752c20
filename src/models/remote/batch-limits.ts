import type { BatchSize, Provider } from "./provider.js";

export interface Item {
  index: number;
  text: string;
  tokens: number;
}

/** No server's limit for one text is below this, so a shorter one was rejected for another reason. */
const MIN_TEXT_LIMIT = 100;

/** How much to send at once: the provider's documented limits, and what its rejections have taught. */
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
    // A rejection does not say whether the count or the tokens were at fault, so staying under either will do.
    // If that guess is wrong, the next rejection narrows it.
    return this.#learned.every((limit) => batch.length <= limit.count || tokens <= limit.tokens);
  }

  /** The batch was too large, though no text in it was at fault. */
  shrinkBelow(batch: readonly Item[]): void {
    this.#learned.push({ count: Math.ceil(batch.length / 2), tokens: tokensOf(batch) / 2 });
  }

  /** The text had to be halved. Others as long go alone, so that they take no batch down with them. */
  isolateFrom({ tokens }: Item): void {
    if (tokens >= MIN_TEXT_LIMIT) this.#isolationThreshold = Math.min(this.#isolationThreshold, tokens);
  }
}

/** Cuts each batch only when it is asked for, by the limits as they are then. */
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
