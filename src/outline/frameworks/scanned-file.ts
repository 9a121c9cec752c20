import { countLeading, getOrCreate } from "../../core/collections.js";
import { isTypeWithMembers, qualifiedName } from "../../core/outline.js";
import { UNKNOWN } from "../../core/uses.js";
import type { Lines } from "../../text/lines.js";
import type { Layout, PlacedSymbol } from "../layout.js";
import type { Span } from "../spans.js";
import type { Supertype } from "../traits.js";
import type { Terms } from "../uses/terms.js";
import type { Gap } from "../uses/words.js";
import type { Call } from "./call.js";
import { Expressions } from "./expressions.js";
import { Source } from "./source.js";

/** What outlining knows about a file when the framework rules run. */
export interface Outlined {
  language: string;
  lines: Lines;
  layout: Layout;
  terms: Terms;
  gaps: readonly Gap[];
  supertypes: readonly Supertype[];
}

const MAX_LINE = 1000;

/** One file as the framework rules see it. */
export class ScannedFile {
  readonly text: string;
  readonly language: string;
  readonly terms: Terms;
  readonly layout: Layout;
  #symbols: readonly PlacedSymbol[] | undefined;
  #expressions: Expressions | undefined;
  #byName: Map<string, PlacedSymbol> | undefined;
  readonly #matches = new Map<string, RegExpExecArray | null>();
  readonly #annotations = new Map<PlacedSymbol | undefined, Call[]>();

  constructor(readonly outlined: Outlined) {
    ({ language: this.language, terms: this.terms, layout: this.layout } = outlined);
    this.text = outlined.lines.text;
  }

  /** The symbols, sorted by the offsets of their names. */
  get symbols(): readonly PlacedSymbol[] {
    this.#symbols ??= [...this.layout.declared].sort((a, b) => a[0] - b[0]).map(([, symbol]) => symbol);
    return this.#symbols;
  }

  /** The parser is created lazily, since most files never need it. */
  get expressions(): Expressions {
    this.#expressions ??= new Expressions(new Source(this.text, this.outlined.gaps), this.language);
    return this.#expressions;
  }

  get source(): Source {
    return this.expressions.source;
  }

  /** Whether the text matches anywhere. */
  has(pattern: RegExp): boolean {
    return this.#matchOf(pattern) !== null;
  }

  /** Returns the first group of a pattern's first match in the text. */
  find(pattern: RegExp): string | undefined {
    return this.#matchOf(pattern)?.[1];
  }

  /** The comment or literal around an offset. */
  gapAt(offset: number): Gap | undefined {
    const { gaps } = this.outlined;
    const last = gaps[countLeading(gaps, ({ start }) => start <= offset) - 1];
    return last && offset < last.end && !last.isCode ? last : undefined;
  }

  /** Whether an offset is on a line of a bundle, whose events and routes belong to libraries. */
  isMinified(offset: number): boolean {
    const { lines } = this.outlined;
    const line = lines.lineAt(offset);
    return lines.offsetOf(line + 1) - lines.offsetOf(line) > MAX_LINE;
  }

  lineAt({ start }: Pick<Span, "start">): number {
    return this.outlined.lines.lineAt(start);
  }

  /** The term for a chain up to one of its names. */
  termOf(call: Call | undefined): number | undefined {
    const term = call && this.terms.valueIn({ start: call.root.start, end: call.start + call.name.length });
    return term === UNKNOWN ? undefined : term;
  }

  /** The symbols around an offset, the innermost first. */
  around(offset: number): PlacedSymbol[] {
    const { symbols } = this.layout;
    const around: PlacedSymbol[] = [];
    for (let symbol = symbols.at(offset); symbol; symbol = symbols.around(symbol)) around.push(symbol);
    return around;
  }

  namesAround(offset: number): string[] {
    return this.around(offset).map(({ symbol }) => qualifiedName(symbol));
  }

  typeAround(offset: number): PlacedSymbol | undefined {
    return this.around(offset).find(({ symbol }) => isTypeWithMembers(symbol.kind));
  }

  /** The terms for a type's supertypes. */
  basesOf({ index }: PlacedSymbol): number[] {
    const own = this.outlined.supertypes.filter(({ symbol }) => symbol === index);
    return own.map((base) => this.terms.valueIn(base)).filter((term) => term >= 0);
  }

  symbolNamed(name: string): PlacedSymbol | undefined {
    this.#byName ??= new Map(this.symbols.toReversed().map((each) => [each.symbol.name, each]));
    return this.#byName.get(name);
  }

  isAnnotation({ root }: Call): boolean {
    if (!/^(?:csharp|php|rust)$/.test(this.language)) return this.text[root.start - 1] === "@";
    const { source, text } = this;
    if (!/[[,]/.test(text[source.skipBack(root.start) - 1] ?? "")) return false;
    const opener = source.openerAround(root.start);
    if (opener === undefined || text[opener] !== "[") return false;
    return this.language === "csharp"
      ? /[{};\]]|^$/.test(text[source.skipBack(opener) - 1] ?? "")
      : text[opener - 1] === "#";
  }

  /**
   * Returns the symbol that an annotation applies to. A nested Python function is not a
   * symbol, so it gives undefined.
   */
  annotated(annotation: Call): PlacedSymbol | undefined {
    const next =
      this.symbols[countLeading(this.symbols, (each) => each.definition.nameStart < annotation.end)];
    return this.language === "python" && next && next.symbol.line > this.lineAt(annotation)
      ? undefined
      : next;
  }

  /** Returns those annotations of a symbol that some rule reads. */
  annotationsOf(symbol: PlacedSymbol | undefined): Call[] {
    return getOrCreate(this.#annotations, symbol, () => []);
  }

  #matchOf(pattern: RegExp): RegExpExecArray | null {
    const known = this.#matches.get(pattern.source);
    return known === undefined
      ? getOrCreate(this.#matches, pattern.source, () => pattern.exec(this.text))
      : known;
  }
}
