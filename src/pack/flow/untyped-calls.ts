import { getOrCreate } from "../../core/collections.js";
import { keyOf, type Mention, type Place } from "../../graph/graph.js";
import { canMention } from "../../graph/guesses.js";
import { lastName, type Unit } from "../../graph/unit.js";
import { type HierarchySources, implementationsOf, typesIn } from "../../snapshot/hierarchy.js";
import { knownTerms } from "../../text/known-terms.js";
import { partsOfWord } from "../../text/terms.js";
import { type CallNode, type CallNodes, isRunnable } from "./call-nodes.js";

/** A call that the graph leaves out, and the methods that it may run. */
export interface UntypedCall {
  line: number;
  nodes: CallNode[];
}

/** In other languages a receiver has a declared type, so an unlinked call goes to a library. */
const UNTYPED_LANGUAGES = /^(javascript|typescript|python|ruby|php)$/;
/** `plugin.run`, `$handler->handle` and `providers[name].send`. */
const MEMBER = /\b(\w+)(?:\[[^\]]{0,80}\]|\(\))?\s{0,80}(?:[?&]?\.|->)(?=(\w+))/g;
/** These stems describe a container or a type's place in a hierarchy, and not what the objects are. */
const EMPTY_WORD = /^(base|list|map|class|abstract|interfac|like|impl|self|thi)$/;

/**
 * Guesses an untyped receiver's type from its name, so that `provider.send()` leads to `MailProvider.send`.
 */
export class UntypedCalls {
  readonly #methods = new Map<string, Promise<Place[]>>();

  constructor(
    private readonly nodes: CallNodes,
    private readonly sources: HierarchySources,
  ) {}

  /** Finds the calls in a node that none of its mentions explains. The mentions' targets must be loaded. */
  async within(node: CallNode, mentions: readonly Mention[]): Promise<UntypedCall[]> {
    const { symbols } = this.sources;
    const unit = symbols.unit(node.place.path);
    if (!UNTYPED_LANGUAGES.test(unit.file.language) || !isRunnable(node)) return [];
    const lines = await this.nodes.linesOf(unit.path);
    const linked = new Set(mentions.map(({ line, target }) => `${line} ${symbols.at(target)?.name}`));
    const found: UntypedCall[] = [];
    for (const range of node.ranges) {
      for (const { 0: head, 1: receiver = "", 2: name = "", index } of lines.slice(range).matchAll(MEMBER)) {
        const line = lines.lineAt(lines.offsetOf(range.startLine) + index + head.length);
        if (unit.aliases.has(receiver) || linked.has(`${line} ${name}`)) continue;
        const places = await getOrCreate(this.#methods, `${unit.file.language} ${receiver} ${name}`, () =>
          this.#methodsOf(receiver, name, unit),
        );
        // Checking the terms rules out matches in comments and strings.
        const isCall =
          places.length > 0 &&
          typesIn(this.sources)
            .termsOn(unit, line)
            .some(([each]) => each === name);
        if (isCall && this.nodes.around(unit.path, line) === node)
          found.push({ line, nodes: places.map((place) => this.nodes.of(place)) });
      }
    }
    return found;
  }

  /** Finds the methods of this name whose owners are named like the receiver, and their overrides. */
  async #methodsOf(receiver: string, name: string, user: Unit): Promise<Place[]> {
    const { graph, symbols } = this.sources;
    const noun = nounOf(receiver);
    const places = noun === undefined ? [] : await graph.definitionsNamed(name);
    await symbols.load(places.map(({ path }) => path));
    const owned = places.filter((place) => {
      const { kind, parent = "" } = symbols.at(place) ?? {};
      return (
        kind === "method" &&
        nounOf(lastName(parent)) === noun &&
        canMention(user.file, symbols.unit(place.path).file)
      );
    });
    const methods = [...owned];
    for (const place of owned)
      methods.push(...(await implementationsOf(place, this.sources)).map((each) => each.place));
    return [...new Map(methods.map((place) => [keyOf(place), place])).values()];
  }
}

/** Returns a name's head noun, which is `provider` for both `providerList` and `MailProviderBase`. */
function nounOf(name: string): string | undefined {
  return partsOfWord(name)
    .flatMap(knownTerms)
    .findLast((term) => !EMPTY_WORD.test(term));
}
