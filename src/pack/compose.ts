import type { FromFolder } from "../core/current-folder.js";
import { byPath } from "../core/paths.js";
import { formatRange, mergeRanges } from "../core/ranges.js";
import { largestFitting } from "../text/fitting.js";
import { shownPath } from "../text/shown-path.js";
import { plural } from "../text/wording.js";
import type { Tokenizer } from "../tokens/tokenizer.js";
import type { TreeView } from "./file-map.js";
import { type FileTree, fileTreeOf } from "./file-tree.js";
import type { Block, Prompt } from "./formats/format.js";
import { layOutMap } from "./map-layout.js";
import type { PackContext } from "./pack-context.js";
import type { Entry, Omission, Plan } from "./plan/plan.js";
import { signatureBlock } from "./plan/signature-block.js";
import { chosenFiles, type Selection } from "./select/selection.js";

const FILE_MAP_SHARE = 0.07;
const MAX_FILE_MAP_TOKENS = 3000;
const TOP_FOLDERS = 20;
const BARE_PATHS = 10;
const OMITTED_SHARE = 0.015;
const MAX_OMITTED_TOKENS = 400;

/** The tokens set aside for the file map and for the list of what is left out. */
export function mapShares({ room, mapScope }: Plan): { fileMap: number; omitted: number } {
  return {
    fileMap: mapScope === "none" ? 0 : fileMapTokens(room),
    omitted: Math.min(room * OMITTED_SHARE + Math.min(room * 0.05, 30), MAX_OMITTED_TOKENS),
  };
}

function fileMapTokens(room: number): number {
  if (room === Number.POSITIVE_INFINITY) return room;
  // A small budget still has to show where its few files are.
  return Math.min(room * FILE_MAP_SHARE + Math.min(room * 0.1, 100), MAX_FILE_MAP_TOKENS);
}

/** Builds a tree of only the files that the pack shows or points to, and those that were named but did not fit. */
function ownTree(plan: Plan, selection: Selection, tree: FileTree): FileTree {
  const pointedTo = [...plan.entries.keys(), ...plan.tests, ...plan.runnersUp];
  const files = new Set([
    ...(selection.isExplicit ? chosenFiles(selection) : []),
    ...pointedTo.flatMap((path) => tree.find(path)?.file ?? []),
  ]);
  return fileTreeOf([...files].sort(byPath));
}

/** Turns a plan into the parts of a prompt. The file map and the omissions take what the plan has left. */
export function compose(
  plan: Plan,
  { selection, collapser, corpus }: Pick<PackContext, "selection" | "collapser" | "corpus">,
  tokenizer: Tokenizer,
): { parts: Omit<Prompt, "task">; view: TreeView } {
  const whole = fileTreeOf(selection.scope);
  const { currentFolder = "" } = corpus;
  const tree = { ...(plan.mapScope === "shown" ? ownTree(plan, selection, whole) : whole), currentFolder };
  const entries = [...plan.entries.values()];
  const shares = mapShares(plan);
  const left = plan.room - plan.used;
  // A file with signatures is already visible, so it is listed only when specific lines were omitted.
  const unseen = [...plan.omitted.values()].filter((each) => isPrecise(each) || !plan.entries.has(each.path));
  const omitted = listOmissions(unseen, Math.min(shares.omitted, left / 2), tokenizer, corpus);

  const marks = new Map(
    entries.map(({ packFile, ranges }) => [packFile.file.path, ranges.length > 0 ? "*" : "+"]),
  );
  const marked = (mark: string): string[] => [...marks.keys()].filter((path) => marks.get(path) === mark);
  const topFolders = (tree.find(currentFolder) ?? tree.root).children
    .filter(({ file, name }) => !file && !name.startsWith("."))
    .slice(0, TOP_FOLDERS);
  const allowance = Math.min(shares.fileMap, plan.mapLimit, left - tokenizer.count(omitted));
  // An overview's signatures already show their paths, so its map shows the package folders instead.
  const paths = [
    currentFolder,
    ...marked("*"),
    ...plan.tests,
    ...topFolders.map(({ path }) => path),
    ...(plan.table?.folders ?? marked("+")),
    ...plan.runnersUp,
  ];
  const { view, text: fileMap } = layOutMap({ tree, marks, paths, allowance }, tokenizer, collapser);

  const inPathOrder = entries.toSorted((a, b) => byPath(a.packFile.file, b.packFile.file));
  const parts = {
    sections: plan.sections,
    conventions: [...plan.conventions].flatMap((packFile) =>
      plan.rangesOf(packFile).map((range) => packFile.sourceBlock(range)),
    ),
    fileMap: plan.mapScope === "none" ? undefined : fileMap,
    about: entries
      .filter(({ packFile }) => plan.documents.has(packFile) && !plan.conventions.has(packFile))
      .flatMap(sourceBlocks),
    packages: plan.table?.text ?? "",
    codeMap: inPathOrder.flatMap((entry) => signatureBlock(entry) ?? []),
    files: inPathOrder
      .filter(({ packFile }) => !plan.documents.has(packFile) && !plan.conventions.has(packFile))
      .flatMap(sourceBlocks),
    omitted,
    guide: plan.guide,
    plan: plan.facts,
  };
  return { parts, view };
}

function sourceBlocks({ packFile, ranges }: Entry): Block[] {
  return ranges.map((range) => packFile.sourceBlock(range));
}

function isPrecise({ ranges, target }: Omission): boolean {
  return ranges !== undefined || target !== undefined;
}

/** Lists omissions in the syntax that selects part of a file, so that a reader can ask for them. */
function listOmissions(
  omissions: readonly Omission[],
  allowance: number,
  tokenizer: Tokenizer,
  place: FromFolder,
): string {
  // Only a few whole files are listed, since more would repeat the file map.
  const firstBare = omissions.filter((each) => !isPrecise(each)).slice(0, BARE_PATHS);
  const listed = [...omissions.filter(isPrecise), ...firstBare];
  const lines = listed.flatMap(({ path, ranges, target }) =>
    ranges && !target
      ? mergeRanges(ranges).map((range) => `${shownPath(place, path)}:${formatRange(range)}`)
      : shownPath(place, target ?? path),
  );
  const first = (count: number): string => {
    const rest = lines.length - count + omissions.length - listed.length;
    return [...lines.slice(0, count), ...(rest > 0 ? [`… ${plural(rest, "other")}`] : [])].join("\n");
  };
  const count = largestFitting(lines.length, (each) => tokenizer.count(first(each)) <= allowance);
  return count === 0 ? "" : first(count);
}
