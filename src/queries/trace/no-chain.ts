import { type FromFolder, relativePath } from "../../core/current-folder.js";
import { qualifiedName } from "../../core/outline.js";
import { type CallNode, isRunnable } from "../../pack/flow/call-nodes.js";
import { labelOf } from "../../pack/flow/hops.js";
import { typedAs } from "../../pack/select/typed.js";
import { escapeControls, formatNumber, listSome, plural } from "../../text/wording.js";
import { type ChainSearch, MAX_FOLLOWED } from "./chain-search.js";

const LISTED = 5;

/** Explains how far the search got and what to try next, with the most useful line first. */
export function explainNoChain(
  request: { from: string; to: string; depth?: number },
  { forward, backward }: ChainSearch,
  hasReverse: boolean,
  place: FromFolder,
): string[] {
  const [from, to] = [request.from, request.to].map((target) => escapeControls(typedAs(place, target)));
  const lines = [`No chain of calls was found from ${from} to ${to}.`];
  if (hasReverse) return [...lines, "There is one in the other direction. Swap the two to see it."];
  if (!forward.isComplete && !backward.isComplete) {
    const stop = request.depth
      ? `at a depth of ${request.depth}. Raise the depth`
      : `after ${formatNumber(MAX_FOLLOWED)} symbols. Trace to one that lies between the two`;
    return [...lines, `The search stopped ${stop}.`];
  }
  if (backward.isComplete)
    lines.push(
      backward.count === 0
        ? `No linked code leads to ${to}.`
        : `${to} is reached from ${plural(backward.count, "symbol")}${listAfter("starting", backward.deadEnds, place)}.`,
    );
  if (forward.isComplete)
    lines.push(
      forward.count === 0
        ? `${from} leads to no linked code.`
        : `${from} leads to ${plural(forward.count, "symbol")}${listAfter("ending", forward.deadEnds.filter(isRunnable), place)}.`,
    );
  return [
    ...lines,
    "A call that is chosen at run time may not be linked. Trace without a second target to see what the first reaches, or search for its name.",
  ];
}

function listAfter(verb: string, nodes: readonly CallNode[], from: FromFolder): string {
  return nodes.length > 0
    ? `, ${verb} at ${listSome(
        nodes.map((node) => labelOfNode(node, from)),
        LISTED,
      )}`
    : "";
}

function labelOfNode({ place, symbol, ranges }: CallNode, from: FromFolder): string {
  return labelOf({
    path: relativePath(from, place.path),
    line: ranges[0]?.startLine ?? 1,
    name: symbol && qualifiedName(symbol),
  });
}
