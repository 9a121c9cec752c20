import type { Node, QueryMatch, Range, Tree } from "web-tree-sitter";
import { firstTooDeepLine, MAX_DEPTH, startOfDebris } from "./damage.js";
import { TreeAccess } from "./light-node.js";
import type { LoadedGrammar } from "./load.js";
import { withoutErased } from "./masking.js";
import { matchesOf } from "./query-matches.js";

export class DeadlineError extends Error {}

/** Owns the trees parsed from one text under one deadline. Their nodes are valid until `free` is called. */
export class Parse {
  readonly text: string;
  /** The first line on which `matches` skipped code that is nested too deeply. */
  tooDeepLine: number | undefined;
  readonly #trees: Tree[] = [];
  readonly #isLate: () => boolean;
  readonly #masked: string;
  #whole: Node | undefined;

  constructor(
    readonly grammar: LoadedGrammar,
    readonly source: string,
    deadlineMs: number,
  ) {
    this.#masked = grammar.rules.mask?.(source) ?? source;
    this.text = withoutErased(source, this.#masked);
    const deadline = performance.now() + deadlineMs;
    this.#isLate = () => performance.now() >= deadline;
  }

  /** Parses the text, or one range of it as if that were the whole file. `last` replaces its last character. */
  root(range?: Range, last?: string): Node {
    if (!range && this.#whole) return this.#whole;
    const text = range && last ? this.#masked.slice(0, range.endIndex - 1) + last : this.#masked;
    const { parser, runtime } = this.grammar;
    const options = { progressCallback: this.#isLate, includedRanges: range ? [range] : undefined };
    const tree = this.#isLate() ? null : parser.parse(text, null, options);
    if (!tree) {
      // Otherwise the parser would resume this text when given the next one.
      parser.reset();
      throw new DeadlineError();
    }
    this.#trees.push(tree);
    const { root } = new TreeAccess(runtime, tree);
    if (!range) this.#whole = root;
    return root;
  }

  matches(root: Node): QueryMatch[] {
    const options = {
      progressCallback: this.#isLate,
      maxStartDepth: MAX_DEPTH,
      endContainingPosition: startOfDebris(root),
    };
    const matches = matchesOf(this.grammar.runtime, this.grammar.query, root, options);
    // A cancelled query returns what it has found so far, with no other sign.
    if (this.#isLate()) throw new DeadlineError();
    this.tooDeepLine ??= firstTooDeepLine(root);
    return this.grammar.rules.refine?.(matches, this.text) ?? matches;
  }

  free(): void {
    for (const tree of this.#trees.splice(0)) tree.delete();
  }
}
