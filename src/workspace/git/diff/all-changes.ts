import { join } from "node:path";
import { byPath, joinPath } from "../../../core/paths.js";
import type { Steps } from "../../../core/steps.js";
import type { Comparison } from "../../../diff/diff.js";
import { Gate, type GatedChanges } from "../../gate.js";
import type { Rules } from "../../ignore/rules.js";
import type { WorkingTree } from "../../working-tree.js";
import { findTop } from "../git-folder.js";
import { GitIndex } from "../git-index.js";
import { SUBMODULE } from "../modes.js";
import { STAGED } from "../revision-rules.js";
import { findCommit, isCheckedOut } from "../revisions.js";
import type { ScannedTree } from "./candidates.js";
import { emptyTree, type PathChange, type Side, storedChanges } from "./changed-paths.js";
import { addWorkingChanges } from "./working-changes.js";

type Sides = Pick<Comparison, "from" | "to" | "head">;

/** Scan results that save reading the disk again. */
export interface ScanResults {
  scanned?: ScannedTree;
  today?: WorkingTree;
}

/** Lists the changes between the two sides, including submodules, and filters them through the gate. */
export function* gatedChanges(
  rules: Rules,
  sides: Sides,
  { scanned, today }: ScanResults,
): Steps<GatedChanges> {
  const after = { commit: sides.head, staged: STAGED, "working tree": undefined }[sides.to];
  const changes = yield* changesIn(rules, "", sides, scanned);
  return yield* new Gate(rules, today).passChanges(
    changes.sort(byPath),
    { before: sides.from, after },
    sides.head,
  );
}

/** `repository` is the path of a submodule, or empty for the workspace itself. */
function* changesIn(
  rules: Rules,
  repository: string,
  sides: Sides,
  scanned?: ScannedTree,
): Steps<PathChange[]> {
  const folder = join(rules.root, repository);
  const from = sides.from ?? (yield* emptyTree(folder));
  const own = yield* storedChanges(folder, rules.git, { ...sides, from });
  const isWorking = sides.to === "working tree";
  if (isWorking) yield* addWorkingChanges(own, { rules, repository, sampleId: from, scanned });

  const placed = (side: Side | undefined): Side | undefined => side && { ...side, repository };
  let changes = Array.from(own.values(), (change) =>
    repository === ""
      ? change
      : {
          ...change,
          path: joinPath(repository, change.path),
          before: placed(change.before),
          after: placed(change.after),
        },
  );
  // An edit in a submodule does not change its commit, so every submodule of the working tree is examined.
  const index = isWorking ? yield* GitIndex.load(findTop(folder) ?? folder, folder, rules.git) : undefined;
  for (const path of index?.columns.submodules ?? own.keys()) {
    const { before, after = index?.entry(index.rowOf(path)) } = own.get(path) ?? {};
    const inner = joinPath(repository, path);
    if (after?.mode !== SUBMODULE || !isCheckedOut(join(rules.root, inner))) continue;
    if ((yield* rules.verdictOn(inner, { isFolder: true })).excludedBy) continue;
    // The files that a new submodule came with do not count as changes.
    const start = before?.mode === SUBMODULE ? before.objectId : after.objectId;
    const [first, last] = [
      yield* findCommit(join(folder, path), start),
      yield* findCommit(join(folder, path), after.objectId),
    ];
    if (!first || (!isWorking && !last)) continue;
    changes = changes.concat(
      yield* changesIn(rules, inner, { from: first, to: isWorking ? sides.to : "commit", head: last }),
    );
  }
  return changes;
}
