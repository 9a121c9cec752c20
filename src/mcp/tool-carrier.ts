import { mayStartProcess } from "../config/background.js";
import { defaultHome, defaultUserSettingsFile } from "../config/places.js";
import type { CallOptions } from "../core/run.js";
import { errorFrom } from "../core/thread.js";
import { type Absence, type Answer, ask, LONG_PATIENCE_MS } from "../daemon/client.js";
import { awaitStart, claimStart } from "../daemon/control.js";
import { readNote } from "../daemon/note.js";
import type { ToolCall, ToolReply } from "../daemon/protocol.js";
import { currentBuild, currentSetup } from "../daemon/setup.js";
import type { ContextService } from "../service/context-service.js";
import { startResident } from "../service/scheduling/start-resident.js";
import { runTool } from "./run-tool.js";

/**
 * Sends each tool call to the resident process, and starts that process if none runs. Calls only read, so an
 * interrupted call is simply repeated. If the resident process is unusable, this process answers all later calls
 * itself. Otherwise two agents with different environments would keep replacing each other's process.
 */
export class ToolCarrier {
  readonly #home = defaultHome();
  readonly #setup = currentSetup();
  #local: Promise<ContextService> | undefined;

  constructor(
    private readonly roots: readonly string[],
    private readonly warn: (message: string) => void,
  ) {}

  async carry(call: ToolCall, options: CallOptions): Promise<ToolReply> {
    if (!this.#local && mayStartProcess()) {
      let answer = await this.#ask(call, options);
      if (answer === "none" || answer === "silent") {
        await this.#startResident();
        answer = await this.#ask(call, options);
      }
      if (typeof answer === "object") {
        if (answer.failure) throw errorFrom(answer.failure);
        return answer.reply as ToolReply;
      }
    }
    this.#local ??= this.#openLocal();
    return runTool(await this.#local, call, options);
  }

  async close(): Promise<void> {
    await (await this.#local)?.close();
  }

  /** The package may be upgraded under a server that runs for days. The new resident process then answers. */
  #ask(call: ToolCall, { signal, onProgress }: CallOptions): Promise<Answer | Absence> {
    return ask(
      readNote(this.#home),
      { type: "tool", call, setup: { ...this.#setup, build: currentBuild() } },
      {
        signal,
        patienceMs: LONG_PATIENCE_MS,
        onUpdate: ({ progress }) => progress && onProgress?.(progress),
      },
    );
  }

  async #startResident(): Promise<void> {
    if (claimStart(this.#home)) {
      const handOver = await startResident(this.#home, defaultUserSettingsFile(), { hasClaim: true });
      if (!handOver) return;
      await handOver(undefined);
    }
    await awaitStart(this.#home);
  }

  async #openLocal(): Promise<ContextService> {
    const { ContextService } = await import("../service/context-service.js");
    return new ContextService({ roots: this.roots }).on("warning", ({ message }) => this.warn(message));
  }
}
