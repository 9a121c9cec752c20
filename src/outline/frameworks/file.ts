import type { Channel, Endpoints, Handler, NamedLink, Ref, Sender } from "../../core/endpoints.js";
import type { Site } from "../../core/uses.js";
import { shorten } from "../../text/lines.js";
import type { Span } from "../spans.js";
import type { InlineHandler } from "./inline-symbols.js";
import { Routers } from "./routers.js";
import { ScannedFile } from "./scanned-file.js";
import { Values } from "./values.js";

const MAX_LABEL = 100;

/** A file, together with what the framework rules have found in it. */
export class FrameworkFile extends ScannedFile {
  readonly found: Required<Endpoints> = { senders: [], handlers: [], mounts: [], constants: [], links: [] };
  readonly sites: Site[] = [];
  readonly inlineHandlers: InlineHandler[] = [];
  readonly values: Values = new Values(this);
  readonly routers: Routers = new Routers(this, this.values);
  readonly #seen = new Set<string>();
  readonly #inlineNames = new Map<string, number>();

  send(channel: Channel, key: string | undefined, at: Pick<Span, "start">, more?: Partial<Sender>): void {
    if (key) this.found.senders.push({ channel, key, line: this.lineAt(at), ...more });
  }

  handle(channel: Channel, key: string, at: Pick<Span, "start">, to: Ref[], more?: Partial<Handler>): void {
    this.found.handlers.push({ channel, key, line: this.lineAt(at), to, ...more });
  }

  /** A mention that counts only if linking finds what it names. */
  link(role: NamedLink["role"], to: Ref | undefined, at: Pick<Span, "start">): void {
    if (to !== undefined) this.found.links.push({ line: this.lineAt(at), role, to });
  }

  /** Adds a mention that is guessed by name if linking cannot resolve it. */
  mention(role: NamedLink["role"], term: number, at: Pick<Span, "start">): void {
    this.sites.push({ term, line: this.lineAt(at), role });
  }

  /** Creates a symbol for an inline handler, and returns its name. */
  inline(text: string, span: Span, signature: string): string {
    const label = shorten(text, MAX_LABEL);
    const count = (this.#inlineNames.get(label) ?? 0) + 1;
    this.#inlineNames.set(label, count);
    const name = count > 1 ? `${label} (${count})` : label;
    this.inlineHandlers.push({ start: span.start, end: span.end, name, signature });
    return name;
  }

  /** Whether this method has been called with the same key before. */
  isRepeated(key: string): boolean {
    return this.#seen.size === this.#seen.add(key).size;
  }
}
