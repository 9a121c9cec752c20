import { RepobriefError } from "../core/errors.js";
import { listSome, nearest } from "../text/wording.js";
import type { Cluster } from "./cluster.js";
import { listHeads } from "./heads.js";
import { readLayout } from "./layout.js";

export const PUSH_HINT = "Run `repobrief team push` in a checkout.";

export function emptyIndex(): RepobriefError {
  return new RepobriefError("repository_not_found", "Nothing has been pushed to the team index.", PUSH_HINT);
}

export async function unknownRepository(cluster: Cluster, name: string): Promise<RepobriefError> {
  const names = (await readLayout(cluster)) ? (await listHeads(cluster)).map((head) => head.name) : [];
  const guess = names.find((each) => each.endsWith(`/${name}`)) ?? nearest(name, names);
  const known = names.length > 0 ? `It has: ${listSome(names, 12)}.` : `It is empty. ${PUSH_HINT}`;
  return new RepobriefError(
    "repository_not_found",
    `The team index has no repository named ${name}.`,
    guess ? `Did you mean ${guess}?` : known,
  );
}
