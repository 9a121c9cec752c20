import type { RankingSettings } from "../config/settings-schema.js";
import { HOUR_MS } from "../core/clock.js";
import { findPath, rangeBelow } from "../core/lists.js";
import { folderOf } from "../core/paths.js";
import type { Search } from "../retrieve/retriever.js";
import type { FileSignal } from "../retrieve/signals.js";
import { companionsIn } from "../snapshot/graph-paths.js";

type Modifier = keyof RankingSettings["modifiers"];

const SIGNAL_OF: Record<Modifier, FileSignal> = {
  recent: "recent",
  sameFolder: "target-folder",
  imported: "target-import",
  test: "target-test",
  docs: "target-doc",
};
const RECENT_MS = 7 * 24 * HOUR_MS;
/** Finding a file's tests and documents is costly: it lists the folder and checks every file of the same name. */
const MAX_COMPANION_TARGETS = 100;

/** A score is a logarithm, so a gain of 20% adds ln 1.2. */
export function modifierWeights({ modifiers, workingSetBoost }: RankingSettings): Record<string, number> {
  const names = Object.keys(SIGNAL_OF) as Modifier[];
  return Object.fromEntries([
    ...names.map((name): [FileSignal, number] => [SIGNAL_OF[name], Math.log1p(modifiers[name] / 100)]),
    // A task is more likely to be about a file that is open than about one that has merely changed.
    ["open", workingSetBoost / 20],
    ["changed", workingSetBoost / 50],
  ]);
}

/**
 * Measures the signals for recent changes, the current folder, and files related to the targets. The targets are the
 * files that are named or open.
 */
export async function measureModifiers({ findings, activity, corpus, targets, run }: Search): Promise<void> {
  activity.ages.forEach((age, path) => {
    if (age < RECENT_MS) findings.measure("recent", path, 1);
  });
  const [start, end] = corpus.currentFolder ? rangeBelow(findings.table.files, corpus.currentFolder) : [0, 0];
  for (let id = start; id < end; id++) findings.measureAt("current-folder", id, 1);
  if (targets.length === 0) return;
  const [graph, files] = [await corpus.graph(), findings.table.files];
  const [companions, distinct] = [companionsIn(findings.table), new Set(targets)];
  for (const folder of new Set(targets.map(folderOf)))
    for (const id of findings.inFolder(folder))
      if (!distinct.has(findings.table.at(id).path)) findings.measureAt("target-folder", id, 1);
  for (const target of distinct)
    for (const { path } of [...graph.dependenciesOf(target), ...graph.dependentsOf(target)])
      findings.find("target-import", path, 1);

  if (distinct.size > MAX_COMPANION_TARGETS)
    run.warn(
      `Tests and documents are favoured for the first ${MAX_COMPANION_TARGETS} named or open files only.`,
    );
  for (const file of [...distinct]
    .slice(0, MAX_COMPANION_TARGETS)
    .flatMap((path) => findPath(files, path) ?? [])) {
    for (const path of companions.testsOf(file)) findings.find("target-test", path, 1);
    for (const path of companions.docsOf(file)) findings.find("target-doc", path, 1);
  }
}
