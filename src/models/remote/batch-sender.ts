import { isTrouble, RemoteError } from "../../remote/remote-error.js";
import type { Embedded } from "../model.js";
import type { BatchLimits, Item } from "./batch-limits.js";
import { embedInPieces } from "./pieces.js";
import type { Traffic } from "./traffic.js";

/** For the parts of a batch that has had its full attempts already. */
const FEWER_ATTEMPTS = 2;

export interface Sending {
  traffic: Traffic;
  limits: BatchLimits;
  isTooLong(text: string): boolean;
  handOver(done: Embedded[]): Promise<void>;
}

/** Sends batches, and narrows a failure down to the text that causes it. It throws only what ends the call. */
export class BatchSender {
  /** Why some text has been left with neither a vector nor a refusal. */
  lastFailure: RemoteError | undefined;
  readonly #suspects: Item[] = [];

  constructor(private readonly sending: Sending) {}

  get hasSuspects(): boolean {
    return this.#suspects.length > 0;
  }

  /** True if every text was taken as it is, in however many requests. */
  async send(batch: Item[], attempts?: number): Promise<boolean> {
    try {
      if (!this.sending.limits.allows(batch)) return await this.#bisect(batch, attempts);
      return await this.#attempt(batch, attempts).catch((error: unknown) => this.#narrow(batch, error));
    } catch (error) {
      this.#leave(error);
      return false;
    }
  }

  /** A refusal lasts, so a flaky server must not cause one. Call this when nothing else is in flight. */
  async judgeSuspects(): Promise<void> {
    for (const item of this.#suspects.splice(0))
      await this.#judge(item).catch((error: unknown) => this.#leave(error));
  }

  /** The text has to fail both before and after the probe succeeds. */
  async #judge(item: Item, isProbed = false): Promise<void> {
    try {
      await this.#attemptOne(item, FEWER_ATTEMPTS);
    } catch (error) {
      if (!isCrash(error)) throw error;
      await this.sending.traffic.probe();
      if (isProbed) await this.sending.handOver([{ index: item.index, refusal: error.message }]);
      else await this.#judge(item, true);
    }
  }

  async #attempt(batch: Item[], attempts: number | undefined): Promise<boolean> {
    const { traffic, handOver } = this.sending;
    if (batch.length === 1) return this.#attemptOne(batch[0] as Item, attempts);
    const texts = batch.map(({ text }) => text);
    const vectors = await traffic.embed(texts, attempts);
    await handOver(batch.map(({ index }, place) => ({ index, vector: vectors[place] as Float32Array })));
    return true;
  }

  async #attemptOne(item: Item, attempts: number | undefined): Promise<boolean> {
    const { traffic, limits, isTooLong, handOver } = this.sending;
    let isWhole = true;
    const embed = async (text: string): Promise<Float32Array> => {
      isWhole &&= text === item.text;
      return (await traffic.embed([text], attempts))[0] as Float32Array;
    };
    try {
      const vector = await embedInPieces(item.text, { embed, isTooLong });
      if (!isWhole) limits.isolateFrom(item);
      await handOver([{ index: item.index, vector }]);
      return isWhole;
    } catch (error) {
      if (!isTrouble(error, "rejected")) throw error;
      // A server can start to reject everything halfway through, which is no fault of this text.
      await traffic.probe();
      await handOver([{ index: item.index, refusal: error.message }]);
      return false;
    }
  }

  async #narrow(batch: Item[], error: unknown): Promise<boolean> {
    const { traffic, limits } = this.sending;
    if (isTrouble(error, "rejected")) {
      if (!traffic.isProven) await traffic.probe();
      const isClean = await this.#bisect(batch, undefined);
      // One bad text says nothing about the size that the server takes.
      if (isClean) limits.shrinkBelow(batch);
      return isClean;
    }
    if (!isCrash(error) && !isTrouble(error, "malformed")) throw error;
    await traffic.probe();
    if (batch.length > 1) {
      await this.#bisect(batch, FEWER_ATTEMPTS);
      return false;
    }
    traffic.noteBadText(error);
    if (isCrash(error)) this.#suspects.push(...batch);
    else this.lastFailure = error;
    return false;
  }

  async #bisect(batch: Item[], attempts: number | undefined): Promise<boolean> {
    const middle = Math.ceil(batch.length / 2);
    const first = await this.send(batch.slice(0, middle), attempts);
    return (await this.send(batch.slice(middle), attempts)) && first;
  }

  /** Leaves the texts for another run, if the failure is one that may pass. */
  #leave(error: unknown): void {
    if (!(error instanceof RemoteError) || !error.isTransient) throw error;
    this.lastFailure = error;
    this.sending.traffic.noteFailure(error);
    this.sending.traffic.stopped.throwIfAborted();
  }
}

/** 502, 503 and 504 speak of the server's state, whereas a text can cause a 500. */
function isCrash(error: unknown): error is RemoteError & { trouble: "server" } {
  return isTrouble(error, "server") && error.reply.status === 500;
}
