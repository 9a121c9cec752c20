import type { Channel, Endpoints } from "../../core/endpoints.js";
import {
  type CodeSymbol,
  type Import,
  type Outline,
  qualifiedName,
  type SymbolKind,
} from "../../core/outline.js";
import { Lines } from "../../text/lines.js";
import { chunkCode } from "../code-chunks.js";
import { addDoc, symbolAt } from "../read-symbol.js";
import type { Span } from "../spans.js";
import { usesOf, withEndpoints } from "../uses/mentions.js";

export interface Token extends Span {
  text: string;
  /** The comments between this token and the previous one. */
  comments: Span[];
}

function isJoined(before: Token | undefined, start: number, text: string): boolean {
  return before?.end === start || before?.text === "(" || text === ")";
}

/** The tokens of a file in a schema language, and what a reader has found in them so far. */
export class SchemaFile {
  readonly lines: Lines;
  readonly tokens: Token[] = [];
  readonly symbols: CodeSymbol[] = [];
  readonly imports: Import[] = [];
  readonly endpoints: Required<Pick<Endpoints, "senders" | "handlers" | "links">> = {
    senders: [],
    handlers: [],
    links: [],
  };
  /** Maps the index of each opening bracket to that of its closing bracket. */
  readonly #closers = new Map<number, number>();
  #broken: number | undefined;

  /** `pattern` matches tokens, and its first group matches comments. */
  constructor(text: string, pattern: RegExp) {
    this.lines = new Lines(text);
    const open: number[] = [];
    let comments: Span[] = [];
    for (const { 0: token, 1: comment, index } of text.matchAll(pattern)) {
      const span = { start: index, end: index + token.length };
      if (comment !== undefined) {
        comments.push(span);
        continue;
      }
      const at = this.tokens.push({ ...span, text: token, comments }) - 1;
      comments = [];
      if (/^[([{]/.test(token)) open.push(at);
      if (!/^[)\]}]/.test(token)) continue;
      const opener = open.pop();
      if (opener === undefined) this.fail(at);
      else this.#closers.set(opener, at);
    }
    if (open[0] !== undefined) this.fail(open[0]);
    for (const opener of open) this.#closers.set(opener, this.tokens.length - 1);
  }

  textAt(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  lineAt(at: number): number {
    return this.lines.lineAt(this.tokens[at]?.start ?? 0);
  }

  /** Returns the index after a token or, for an opening bracket, after its closing bracket. */
  after(at: number): number {
    return (this.#closers.get(at) ?? at) + 1;
  }

  fail(at: number): void {
    this.#broken ??= this.lineAt(at);
  }

  /** Adds the symbol that spans the tokens from `from` up to `to`. Its signature ends before `body`. */
  add(
    { name, kind, container }: { name: string; kind: SymbolKind; container?: number },
    { from, body, to }: { from: number; body: number; to: number },
  ): number {
    const head = this.tokens.slice(from, body);
    const signature = head
      .map(({ text, start }, at) => (isJoined(head[at - 1], start, text) ? text : ` ${text}`))
      .join("")
      .trim();
    const span = { start: head[0]?.start ?? 0, end: this.tokens[to - 1]?.end ?? this.lines.text.length };
    const symbol = symbolAt(this.lines, span, { name, kind, signature, exported: true });
    const outer = this.symbols[container ?? -1];
    const parent = outer?.kind === "block" ? outer.parent : outer && qualifiedName(outer);
    if (outer) symbol.container = container;
    if (parent !== undefined) symbol.parent = parent;
    return this.symbols.push(addDoc(symbol, this.lines, head[0]?.comments ?? [])) - 1;
  }

  send(channel: Channel, key: string, at: number): void {
    this.endpoints.senders.push({ channel, key, line: this.lineAt(at) });
  }

  handle(channel: Channel, key: string, index: number): void {
    const symbol = this.symbols[index];
    if (symbol)
      this.endpoints.handlers.push({ channel, key, line: symbol.line, to: [qualifiedName(symbol)] });
  }

  outline(): Outline {
    const { symbols, imports, lines } = this;
    const top = symbols.filter(({ container }) => container === undefined);
    const marks = top.map(({ line, endLine }) => ({ startLine: line, endLine, type: "schema" as const }));
    return {
      symbols,
      imports,
      exports: top.filter(({ kind }) => kind !== "block").map(({ name, line }) => ({ name, line })),
      uses: withEndpoints(usesOf([]), this.endpoints),
      chunks: chunkCode(lines, symbols, { marks }),
      ...(this.#broken !== undefined && { problem: `syntax error at line ${this.#broken}` }),
    };
  }
}
