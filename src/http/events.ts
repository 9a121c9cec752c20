import { RepobriefError } from "../core/errors.js";
import type { ServedService } from "../service/callable.js";
import { resolveWorkspace } from "../service/locations.js";

/** Under the ten seconds after which some servers end a silent response. */
const HEARTBEAT_MS = 5000;
/** A client that is this far behind is disconnected, and learns on reconnecting that it has missed events. */
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024;

interface Client {
  workspace: string;
  send(text: string): void;
  end(): void;
}

/** Server-sent events. All the clients share one listener for each of the service's events. */
export class EventStreams {
  readonly #clients = new Set<Client>();
  /** The number of streams, including those that are still being opened. */
  count = 0;
  #unlisten: (() => void) | undefined;

  constructor(
    private readonly service: ServedService,
    private readonly limit: number,
  ) {}

  /** The stream carries every change made after the response has begun. */
  async open(named: string, signal: AbortSignal): Promise<Response> {
    if (this.count >= this.limit)
      throw new RepobriefError(
        "too_busy",
        `The server is at its limit of ${this.limit} event streams.`,
        "Close one first.",
      );
    const workspace = resolveWorkspace(named, this.service.roots);
    this.count++;
    const unwatch = await this.service.watch(workspace, { signal }).catch((error: unknown) => {
      this.count--;
      throw error;
    });
    const leaving = new AbortController();
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) =>
          this.#join({ workspace, controller, signals: [signal, leaving.signal] }, unwatch),
        cancel: () => leaving.abort(),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: MAX_BACKLOG_BYTES }),
    );
    return new Response(body, {
      headers: { "content-type": "text/event-stream", "x-accel-buffering": "no" },
    });
  }

  #join(
    {
      workspace,
      controller,
      signals,
    }: {
      workspace: string;
      controller: ReadableStreamDefaultController<Uint8Array>;
      signals: [request: AbortSignal, cancelled: AbortSignal];
    },
    unwatch: () => void,
  ): void {
    const client: Client = {
      workspace,
      send: (text) =>
        (controller.desiredSize ?? 0) > 0 ? controller.enqueue(Buffer.from(text)) : client.end(),
      end: () => {
        if (!this.#clients.delete(client)) return;
        clearInterval(heartbeat);
        unwatch();
        this.count--;
        if (this.#clients.size === 0) this.#unlisten?.();
        if (!signals[1].aborted) controller.close();
      },
    };
    const heartbeat = setInterval(() => client.send(":\n\n"), HEARTBEAT_MS).unref();
    if (this.#clients.add(client).size === 1) this.#listen();
    client.send(": watching\n\n");
    for (const signal of signals) signal.addEventListener("abort", client.end);
    if (signals[0].aborted) client.end();
  }

  #listen(): void {
    const relay =
      (name: string) =>
      (event: { workspace: string }): void => {
        const text = `event: ${name}\ndata: ${JSON.stringify(event)}\n\n`;
        for (const client of this.#clients) if (client.workspace === event.workspace) client.send(text);
      };
    const [update, warning] = [relay("context-updated"), relay("warning")];
    const close = (): void => {
      for (const client of this.#clients) client.end();
    };
    this.service.on("context-updated", update).on("warning", warning).on("close", close);
    this.#unlisten = (): void => {
      this.service.off("context-updated", update).off("warning", warning).off("close", close);
    };
  }
}
