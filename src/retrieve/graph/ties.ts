import type { Graph, Link, Mention } from "../../graph/graph.js";
import type { Findings } from "../findings.js";
import type { Tie, TieVisitor } from "../ties.js";
import { confidenceOf } from "./relations.js";

const INHERITS: readonly Mention["kind"][] = ["overrides", "implements", "extends"];
const WIRES: readonly Mention["kind"][] = ["route", "event", "template", "string"];
/** When a file has more links of one kind than this, each link counts for less. */
const [FEW_USED, FEW_USERS] = [8, 2];
const MAX_SUPERTYPES = 3;

/** Visits the files that are linked to a seed, and those that share one of its supertypes. */
export function findGraphTies(graph: Graph, findings: Findings, path: string, visit: TieVisitor): void {
  const [used, users] = [graph.dependenciesOf(path), graph.dependentsOf(path)];
  const tie = (name: Tie, links: readonly Link[], few: number): void => {
    const scale = Math.max(1, links.length / few) ** 0.6;
    for (const link of links) {
      const id = findings.idOf(link.path);
      if (id !== undefined) visit(name, id, (Math.log1p(link.weight) * confidenceOf(link)) / scale / 2);
    }
  };
  const supertypes = ofKinds(used, INHERITS);
  tie("used-by", used, FEW_USED);
  tie("uses", users, FEW_USERS);
  tie("inherits", supertypes, FEW_USERS);
  tie("inherits", ofKinds(users, INHERITS), FEW_USERS);
  tie("wired", ofKinds(used, WIRES), FEW_USERS);
  tie("wired", ofKinds(users, WIRES), FEW_USERS);
  for (const supertype of supertypes.slice(0, MAX_SUPERTYPES))
    tie("sibling", ofKinds(graph.dependentsOf(supertype.path), INHERITS), FEW_USERS + 1);
}

function ofKinds(links: readonly Link[], wanted: readonly Mention["kind"][]): Link[] {
  return links.filter(({ kinds }) => kinds.some((kind) => wanted.includes(kind)));
}
