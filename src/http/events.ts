import { RepobriefError } from "../core/errors.js";
import type { ServedService } from "../service/callable.js";
import { resolveWorkspace } from "../service/roots.js";

/** Some servers end a response after ten seconds of silence, so heartbeats come more often than that. */
const HEARTBEAT_MS = 5000;
/** A client with this much unread data is disconnected. On reconnecting it learns that it has missed events. */
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024;

interface Client {
  workspace: string;
  send(text: string): void;
  end(): void;
}

interface NewClient {
  workspace: string;
  controller: ReadableStreamDefaultController<Uint8Array>;
  /** Fires when the request is aborted. */
  requestSignal: AbortSignal;
  /** Fires when the reader cancels the stream, which must then not be closed again. */
  cancelSignal: AbortSignal;
  unwatch(): void;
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

  /** Opens a stream that carries every change made after the response has begun. */
  async open(requested: string, signal: AbortSignal): Promise<Response> {
    if (this.count >= this.limit)
      throw new RepobriefError(
        "too_busy",
        `The server is at its limit of ${this.limit} event streams.`,
        "Close one first.",
      );
    const workspace = resolveWorkspace(requested, this.service.roots);
    this.count++;
    const unwatch = await this.service.watch(workspace, { signal }).catch((error: unknown) => {
      this.count--;
      throw error;
    });
    const cancelled = new AbortController();
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) =>
          this.#addClient({
            workspace,
            controller,
            requestSignal: signal,
            cancelSignal: cancelled.signal,
            unwatch,
          }),
        cancel: () => cancelled.abort(),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: MAX_BACKLOG_BYTES }),
    );
    return new Response(body, {
      headers: { "content-type": "text/event-stream", "x-accel-buffering": "no" },
    });
  }

  #addClient({ workspace, controller, requestSignal, cancelSignal, unwatch }: NewClient): void {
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
        if (!cancelSignal.aborted) controller.close();
      },
    };
    const heartbeat = setInterval(() => client.send(":\n\n"), HEARTBEAT_MS).unref();
    if (this.#clients.add(client).size === 1) this.#listen();
    client.send(": watching\n\n");
    for (const signal of [requestSignal, cancelSignal]) signal.addEventListener("abort", client.end);
    if (requestSignal.aborted) client.end();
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
