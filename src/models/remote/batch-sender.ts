import { isTrouble, RemoteError } from "../../remote/remote-error.js";
import type { Embedded } from "../model.js";
import type { BatchLimits, Item } from "./batch-limits.js";
import type { FlowControl } from "./flow-control.js";
import { embedInPieces } from "./pieces.js";

/** The parts of a batch that has used up its attempts get fewer. */
const FEWER_ATTEMPTS = 2;

export interface BatchSenderDependencies {
  flow: FlowControl;
  limits: BatchLimits;
  isTooLong(text: string): boolean;
  deliver(done: Embedded[]): Promise<void>;
}

/** Sends batches, and narrows a failure down to the text that causes it. It throws only what ends the call. */
export class BatchSender {
  /** Why some text has been left with neither a vector nor a refusal. */
  lastFailure: RemoteError | undefined;
  readonly #suspects: Item[] = [];

  constructor(private readonly dependencies: BatchSenderDependencies) {}

  get hasSuspects(): boolean {
    return this.#suspects.length > 0;
  }

  /** True if every text was taken as it is, in however many requests. */
  async send(batch: Item[], attempts?: number): Promise<boolean> {
    try {
      if (!this.dependencies.limits.allows(batch)) return await this.#bisect(batch, attempts);
      return await this.#attempt(batch, attempts).catch((error: unknown) => this.#narrow(batch, error));
    } catch (error) {
      this.#postpone(error);
      return false;
    }
  }

  /** A refusal is stored, so a flaky server must not cause one. Call this when nothing else is in flight. */
  async retrySuspects(): Promise<void> {
    for (const item of this.#suspects.splice(0))
      await this.#retrySuspect(item).catch((error: unknown) => this.#postpone(error));
  }

  /** The text has to fail both before and after the probe succeeds. */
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
      if (!isTrouble(error, "rejected")) throw error;
      // A server can start to reject everything halfway through, which is no fault of this text.
      await flow.probe();
      await deliver([{ index: item.index, refusal: error.message }]);
      return false;
    }
  }

  async #narrow(batch: Item[], error: unknown): Promise<boolean> {
    const { flow, limits } = this.dependencies;
    if (isTrouble(error, "rejected")) {
      if (!flow.hasAcceptedText) await flow.probe();
      const isClean = await this.#bisect(batch, undefined);
      // One bad text says nothing about the size that the server takes.
      if (isClean) limits.shrinkBelow(batch);
      return isClean;
    }
    if (!isCrash(error) && !isTrouble(error, "malformed")) throw error;
    await flow.probe();
    if (batch.length > 1) {
      // A server that answers only small batches properly would otherwise be paid for each large one too.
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

  /** Leaves the texts for another run, if the failure is one that may pass. */
  #postpone(error: unknown): void {
    if (!(error instanceof RemoteError) || !error.isTransient) throw error;
    this.lastFailure = error;
    this.dependencies.flow.noteFailure(error);
    this.dependencies.flow.stopped.throwIfAborted();
  }
}

/** 502, 503 and 504 speak of the server's state, whereas a text can cause a 500. */
function isCrash(error: unknown): error is RemoteError & { trouble: "server" } {
  return isTrouble(error, "server") && error.reply.status === 500;
}
