import { isRemoteFailure, RemoteError } from "../../remote/remote-error.js";
import type { Embedded } from "../model.js";
import type { BatchLimits, Item } from "./batch-limits.js";
import type { FlowControl } from "./flow-control.js";
import { embedInPieces } from "./pieces.js";

/** The halves of a batch that has used up its attempts get only this many. */
const FEWER_ATTEMPTS = 2;

export interface BatchSenderDependencies {
  flow: FlowControl;
  limits: BatchLimits;
  isTooLong(text: string): boolean;
  deliver(done: Embedded[]): Promise<void>;
}

/**
 * Sends batches, and bisects a failed batch to find the text that causes the failure. It throws only errors that must
 * end the whole `embedAll`.
 */
export class BatchSender {
  /** The last failure that left a text with neither a vector nor a refusal. */
  lastFailure: RemoteError | undefined;
  readonly #suspects: Item[] = [];

  constructor(private readonly dependencies: BatchSenderDependencies) {}

  get hasSuspects(): boolean {
    return this.#suspects.length > 0;
  }

  /** Returns true if every text was accepted whole, however many requests that took. */
  async send(batch: Item[], attempts?: number): Promise<boolean> {
    try {
      if (!this.dependencies.limits.allows(batch)) return await this.#bisect(batch, attempts);
      return await this.#attempt(batch, attempts).catch((error: unknown) => this.#narrow(batch, error));
    } catch (error) {
      this.#postpone(error);
      return false;
    }
  }

  /**
   * Retries the texts that seemed to crash the server. A refusal is stored permanently, so a flaky server must not
   * cause one. Call this only when no other request is in flight.
   */
  async retrySuspects(): Promise<void> {
    for (const item of this.#suspects.splice(0))
      await this.#retrySuspect(item).catch((error: unknown) => this.#postpone(error));
  }

  /** A text is refused only if it fails both before and after a successful probe. */
  async #retrySuspect(item: Item, isProbed = false): Promise<void> {
    try {
      await this.#attemptOne(item, FEWER_ATTEMPTS);
    } catch (error) {
      if (!isCrash(error)) throw error;
      await this.dependencies.flow.probe();
      if (isProbed) await this.dependencies.deliver([{ index: item.index, refusal: error.message }]);
      else await this.#retrySuspect(item, true);
    }
  }

  async #attempt(batch: Item[], attempts: number | undefined): Promise<boolean> {
    const { flow, deliver } = this.dependencies;
    if (batch.length === 1) return this.#attemptOne(batch[0] as Item, attempts);
    const texts = batch.map(({ text }) => text);
    const vectors = await flow.embed(texts, attempts);
    await deliver(batch.map(({ index }, place) => ({ index, vector: vectors[place] as Float32Array })));
    return true;
  }

  async #attemptOne(item: Item, attempts: number | undefined): Promise<boolean> {
    const { flow, limits, isTooLong, deliver } = this.dependencies;
    let isWhole = true;
    const embed = async (text: string): Promise<Float32Array> => {
      isWhole &&= text === item.text;
      return (await flow.embed([text], attempts))[0] as Float32Array;
    };
    try {
      const vector = await embedInPieces(item.text, { embed, isTooLong });
      if (!isWhole) limits.isolateFrom(item);
      await deliver([{ index: item.index, vector }]);
      return isWhole;
    } catch (error) {
      if (!isRemoteFailure(error, "rejected")) throw error;
      // A server may have started to reject everything, so it is probed before the text is blamed.
      await flow.probe();
      await deliver([{ index: item.index, refusal: error.message }]);
      return false;
    }
  }

  async #narrow(batch: Item[], error: unknown): Promise<boolean> {
    const { flow, limits } = this.dependencies;
    if (isRemoteFailure(error, "rejected")) {
      if (!flow.hasAcceptedText) await flow.probe();
      const isClean = await this.#bisect(batch, undefined);
      // The limit shrinks only if no text was at fault, since a bad text says nothing about the batch size.
      if (isClean) limits.shrinkBelow(batch);
      return isClean;
    }
    if (!isCrash(error) && !isRemoteFailure(error, "malformed")) throw error;
    await flow.probe();
    if (batch.length > 1) {
      // If the server answers only small batches properly, each large batch would cost money for nothing.
      const isClean = (await this.#bisect(batch, FEWER_ATTEMPTS)) && !isCrash(error);
      if (isClean) limits.shrinkBelow(batch);
      return isClean;
    }
    flow.noteBadText(error);
    if (isCrash(error)) this.#suspects.push(...batch);
    else this.lastFailure = error;
    return false;
  }

  async #bisect(batch: Item[], attempts: number | undefined): Promise<boolean> {
    const middle = Math.ceil(batch.length / 2);
    const first = await this.send(batch.slice(0, middle), attempts);
    return (await this.send(batch.slice(middle), attempts)) && first;
  }

  /** After a transient failure, leaves the texts for a later run. Any other failure is thrown. */
  #postpone(error: unknown): void {
    if (!(error instanceof RemoteError) || !error.isTransient) throw error;
    this.lastFailure = error;
    this.dependencies.flow.noteFailure(error);
    this.dependencies.flow.stopped.throwIfAborted();
  }
}

/** A text can cause a 500, whereas 502, 503 and 504 describe the server's own state. */
function isCrash(error: unknown): error is RemoteError & { kind: "server" } {
  return isRemoteFailure(error, "server") && error.reply.status === 500;
}
