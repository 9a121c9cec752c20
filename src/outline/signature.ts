import { isCallable } from "../core/outline.js";
import { shorten } from "../text/lines.js";
import type { Cut } from "./captures.js";
import type { Definition } from "./definitions.js";
import { lastSpanIn, type Span, spanFrom } from "./spans.js";

export const MAX_SIGNATURE = 500;
const MAX_DATA_SIGNATURE = 240;
const MAX_PREFIX = 80;
const MAX_VALUE = 60;
/** A type alias gets more room, since its value is all there is to know about it. */
const MAX_TYPE_VALUE = 200;
/** These limit what is read for one signature, so that a statement with many symbols takes linear time. */
export const MAX_SOURCE = 4 * MAX_SIGNATURE;
const MAX_CUTS = 100;

/** Writes definitions as one line of their own source, without comments, bodies or long values. */
export class Signatures {
  constructor(
    private readonly text: string,
    private readonly cuts: readonly Cut[],
  ) {}

  /** `head` is the text before the definition's node: decorators, `export`, or a statement's keywords. */
  of(definition: Definition, head: Span): string {
    const { kind, name } = definition;
    const limit = kind === "variable" || kind === "property" ? MAX_DATA_SIGNATURE : MAX_SIGNATURE;
    const signature = shorten(this.#write(definition, head, true), limit);
    const isCrowdedOut = signature.endsWith("…") && /^[@#]/.test(signature) && !signature.includes(name);
    return isCrowdedOut ? shorten(this.#write(definition, head, false), limit) : signature;
  }

  #write(
    { start, end, bodyStart, value, kind, statement }: Definition,
    head: Span,
    decorated: boolean,
  ): string {
    let source = this.#excerpt(head, decorated) + (statement?.isGroup ? " " : "");
    source += this.#excerpt({ start, end: bodyStart ?? value?.start ?? end }, decorated);
    if (value) {
      const shown = oneLine(this.#excerpt(value, decorated));
      source += shown.length <= (kind === "type" ? MAX_TYPE_VALUE : MAX_VALUE) ? shown : elided(shown);
    }
    const signature = oneLine(source).replace(/ ?[;,:]$| ?(?<![=!])=$/, "");
    return isCallable(kind) ? signature.replace(/ ?(\{…\}|(?<=(=>|\)) ?)\{\}|(?<==> )…)$/, "") : signature;
  }

  #excerpt({ start, end }: Span, decorated: boolean): string {
    let source = "";
    let offset = start;
    for (let count = 0; count < MAX_CUTS && source.length < MAX_SOURCE; count++) {
      const cut = spanFrom(this.cuts, offset);
      const isLast = !cut || cut.start >= end;
      source += shorten(this.text.slice(offset, isLast ? end : cut.start), MAX_SOURCE);
      if (isLast) return source;
      // A Python decorator's node includes the comment at the end of its line.
      const inner = cut.role === "prefix" ? lastSpanIn(this.cuts, cut) : undefined;
      const cutEnd = inner && inner.start > cut.start && inner.end === cut.end ? inner.start : cut.end;
      source += replacementOf(cut.role, this.text.slice(cut.start, cutEnd), decorated);
      offset = cut.end;
    }
    return `${source}…`;
  }
}

/** Shortens a long value. A call keeps its callee and a short first string, as in `pgTable("carts", …)`. */
function elided(value: string): string {
  const [, callee, label] =
    /^((?:new )?[\w$.]{1,40}(?:\(["'][^"']{0,40}["']\)(?=\())?)\((["'][^"']{0,40}["'],)?/.exec(value) ?? [];
  if (callee === undefined || !/[)…]$/.test(value)) return "…";
  return `${callee}(${label ? `${label} ` : ""}…)`;
}

function replacementOf(role: Cut["role"], source: string, decorated: boolean): string {
  if (role === "comment") return "\n";
  if (role === "local") return source === "{}" ? source : source.startsWith("{") ? "{…}" : "…";
  if (!decorated && /^[@#]/.test(source)) return "";
  if (source.length <= MAX_PREFIX && !source.includes("\n")) return source;
  const open = source.slice(0, MAX_PREFIX).indexOf("(");
  const close = source.endsWith("]") ? ")]" : ")";
  return open < 0 ? shorten(source, MAX_PREFIX) : `${source.slice(0, open + 1)}…${close}`;
}

/** Matches a line break that is the only separator between two members of a type. */
const UNSEPARATED = /(?<=[\w\])>"'])(?<!=>)\n(?=(?:readonly )?[\w$]+\??[:(])/g;

/** Joins lines the way a formatter would, had they fitted on one. */
export function oneLine(source: string): string {
  if (!source.includes("\n")) return source.replace(/\s+/g, " ").trim();
  return source
    .replace(/(?:\s|\\\n)+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .replace(/(?<=^|(?:[=:,(<]|extends)\n)\| (?=\S)/g, "")
    .replace(/(?<=[([<])\n|,?\n(?=[)\]>])|\n(?=\.\w)|[,;](?=\n\})/g, "")
    .replace(/\{[^{}]*\}/g, (members) => members.replace(UNSEPARATED, "; "))
    .replaceAll("\n", " ")
    .trim();
}
