import { maxOf, sum } from "../../core/collections.js";
import type { Call } from "./call-nodes.js";
import type { FlowQuestion } from "./question.js";
import type { Fit } from "./relevance.js";
import { AT_SERVER, IN_BACKGROUND, IN_CLIENT } from "./vocabulary.js";

/** These weights are fitted to labelled flows. A score is the log-odds that a chain is the wanted chain. */
const WEIGHTS = {
  /** The weights of each word's best hop, its second-best hop, and its sum over all hops. */
  words: 4.4,
  wordsAgain: 1.5,
  wordsInAll: 1,
  /** Rewards a chain that leads from the words of the question's start to those of its end. */
  direction: 1.9,
  rank: 1.1,
  action: 0.45,
  kinds: 0.5,
  call: -0.45,
};

/** The kinds of step that a question mentions. */
export type Expected = Record<"client" | "handler" | "background", boolean>;

export function expectedOf({ text, origin }: FlowQuestion): Expected {
  const handler = AT_SERVER.test(origin);
  return { client: !handler && IN_CLIENT.test(origin), handler, background: IN_BACKGROUND.test(text) };
}

/** Scores a chain. `fits` has one entry for each of its nodes, in order. */
export function scoreChain(
  {
    fits,
    calls,
    startsAtHandler,
  }: { fits: readonly Fit[]; calls: readonly Call[]; startsAtHandler: boolean },
  expected: Expected,
): number {
  const [first, last] = [fits[0], fits.at(-1)] as [Fit, Fit];
  let score = 0;
  for (let term = 0; term < first.terms.length; term++) {
    let [best, second] = [0, 0];
    for (const { terms } of fits) {
      const value = terms[term] as number;
      second = Math.max(second, Math.min(best, value));
      best = Math.max(best, value);
      score += WEIGHTS.wordsInAll * value;
    }
    score += WEIGHTS.words * best + WEIGHTS.wordsAgain * second;
  }
  const has = (kind: Call["kind"]): number => Number(calls.some((call) => call.kind === kind));
  const kinds =
    (expected.client ? has("route") : -has("route")) +
    Number(expected.handler && startsAtHandler) +
    (expected.background ? has("event") : 0);
  return (
    score +
    WEIGHTS.direction * (last.position - first.position) +
    WEIGHTS.rank * maxOf(fits.map(({ rank }) => rank)) +
    WEIGHTS.action * sum(fits, ({ action }) => action) +
    WEIGHTS.kinds * kinds +
    WEIGHTS.call * calls.length
  );
}
