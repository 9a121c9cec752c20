import { shorten } from "../text/lines.js";
import type { Cut } from "./captures.js";
import type { Definition } from "./definitions.js";
import type { Span, Spans } from "./spans.js";

const MAX_SIGNATURE = 500;
const MAX_PREFIX = 80;
const MAX_VALUE = 60;
/** The value of a type alias is all there is to know about it. */
const MAX_TYPE_VALUE = 200;
/** Bounds on what is read for one signature, so that many symbols in one statement stay linear. */
const MAX_SOURCE = 4 * MAX_SIGNATURE;
const MAX_CUTS = 100;

/** Writes definitions as one line of their own source, without comments, bodies or long values. */
export class Signatures {
  constructor(
    private readonly text: string,
    private readonly cuts: Spans<Cut>,
  ) {}

  /** `head` is what precedes the definition's node: decorators, `export`, or a statement's keywords. */
  of(definition: Definition, head: Span): string {
    const { start, end, bodyStart, value, kind, statement } = definition;
    let source = this.#excerpt(head);
    if (statement?.isGroup) source = `${source} `;
    source += this.#excerpt({ start, end: bodyStart ?? value?.start ?? end });
    if (value) {
      const shown = oneLine(this.#excerpt(value));
      source += shown.length <= (kind === "type" ? MAX_TYPE_VALUE : MAX_VALUE) ? shown : "…";
    }
    let signature = oneLine(source).replace(/ ?[;,:=]$/, "");
    if (kind === "function" || kind === "method") signature = signature.replace(/ ?(\{…?\}|(?<==> )…)$/, "");
    return shorten(signature, MAX_SIGNATURE);
  }

  #excerpt(span: Span): string {
    const cuts = this.cuts.within(span, MAX_CUTS);
    let source = "";
    let offset = span.start;
    for (const cut of cuts) {
      if (source.length + cut.start - offset > MAX_SOURCE) break;
      source += this.text.slice(offset, cut.start) + this.#replacementOf(cut);
      offset = cut.end;
    }
    // Past the last cut that was looked at, the text may hold anything.
    if (cuts.length === MAX_CUTS || offset < (cuts.at(-1)?.end ?? 0)) {
      const next = cuts.find((cut) => cut.start >= offset)?.start ?? offset;
      return `${shorten(source + this.text.slice(offset, next), MAX_SOURCE)}…`;
    }
    return source + shorten(this.text.slice(offset, span.end), MAX_SOURCE);
  }

  #replacementOf({ start, end, role }: Cut): string {
    if (role === "comment") return " ";
    const source = this.text.slice(start, end);
    if (role === "local") return source === "{}" ? source : source.startsWith("{") ? "{…}" : "…";
    if (source.length <= MAX_PREFIX && !source.includes("\n")) return source;
    // Long arguments of a decorator would crowd out what it decorates.
    const open = source.slice(0, MAX_PREFIX).indexOf("(");
    const close = source.endsWith("]") ? ")]" : ")";
    return open < 0 ? shorten(source, MAX_PREFIX) : `${source.slice(0, open + 1)}…${close}`;
  }
}

/** Joins lines the way a formatter would, had they fitted on one. */
function oneLine(source: string): string {
  if (!source.includes("\n")) return source.replace(/\s+/g, " ").trim();
  return source
    .replace(/(?:\s|\\\n)+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .replace(/(?<=[([<])\n|,?\n(?=[)\]>])|\n(?=\.\w)|[,;](?=\n\})/g, "")
    .replaceAll("\n", " ")
    .trim();
}
