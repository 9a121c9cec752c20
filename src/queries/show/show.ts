import type { RelationMode } from "../../config/names.js";
import { sum } from "../../core/collections.js";
import { seenFrom } from "../../core/current-folder.js";
import { RepobriefError } from "../../core/errors.js";
import { overBudget } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import { formatRange } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import { typedAs } from "../../pack/select/typed.js";
import type { SecretFinding, SecretGuard } from "../../secrets/guard.js";
import { largestFitting } from "../../text/fitting.js";
import { type Count, equalShares } from "../../text/truncation.js";
import { escapeControls, formatNumber, listSome, plural, printablePath } from "../../text/wording.js";
import { type Neighbour, RELATIONS, type Relation } from "./neighbours.js";
import type { AmbiguousTarget, Excerpt } from "./read.js";
import { fitSource } from "./source.js";

/** One symbol, file or range. Its lists hold the same entries as the text. */
export interface ShownTarget extends Record<Relation, Neighbour[]>, LineRange {
  /** The target as it was requested. An ambiguous name is shown once for each meaning. */
  target: string;
  path: string;
  name?: string;
  kind: Excerpt["kind"];
  /** The lines that the text includes. */
  ranges: LineRange[];
  truncated: boolean;
  /** The number of entries omitted from each list. */
  omitted: Record<Relation, number>;
}

export interface Shown {
  text: string;
  tokens: number;
  targets: ShownTarget[];
  /** The targets with too many meanings to show, and their candidates. */
  ambiguous: (Pick<AmbiguousTarget, "target" | "candidates"> & { omitted: number })[];
  secrets: SecretFinding[];
}

/** `isBare` says that its lists are empty because nobody asked for them. */
type ListedExcerpt = Excerpt & { isBare?: true };

interface Block {
  text: string;
  shown?: ShownTarget;
  choice?: Shown["ambiguous"][number];
}

/** The lists after a source get `tokens`, or `share` of the source's tokens if that is more, up to `most`. */
const LISTS = { tokens: 80, share: 0.2, most: 400 };
const MAX_LISTED_CANDIDATES = 30;
const NO_CALLERS = {
  named: "none found, but the name occurs elsewhere",
  unknown: "none in the files that could be read",
  absent: "none",
};

/**
 * Renders the targets within a budget. Small targets are shown whole, and the others share the rest equally.
 */
export function renderShown(
  items: readonly (Excerpt | AmbiguousTarget)[],
  {
    budget,
    count,
    guard,
    relations,
  }: { budget: number; count: Count; guard: SecretGuard; relations: RelationMode },
  run: Run,
): Shown {
  const isUnlimited = budget === Number.POSITIVE_INFINITY;
  const blockOf = (item: Excerpt | AmbiguousTarget, tokens: number): Block | undefined =>
    "candidates" in item
      ? choiceBlock(item, tokens, count, isUnlimited)
      : excerptBlock(withRelations(item, relations), tokens, count, isUnlimited);
  const alone = items.map((item) => blockOf(item, budget));
  const sizes = alone.map((block) => (block ? count(block.text) + 1 : 0));
  const fitted = (length: number): (Block | undefined)[] => {
    const shares = equalShares(sizes.slice(0, length), budget + 1);
    return items
      .slice(0, length)
      .map((item, at) =>
        (shares[at] ?? 0) >= (sizes[at] ?? 0) ? alone[at] : blockOf(item, (shares[at] ?? 0) - 1),
      );
  };
  const textOf = (blocks: readonly (Block | undefined)[]): string =>
    blocks.map((each) => each?.text).join("\n");
  const fits = (length: number): boolean => {
    const blocks = fitted(length);
    return blocks.every(Boolean) && count(textOf(blocks)) <= budget;
  };
  const length = largestFitting(items.length, fits);
  if (length === 0) {
    const message = `A budget of ${plural(budget, "token")} has no room for ${items[0] && typedAs(items[0], items[0].target)}.`;
    throw new RepobriefError("budget_too_small", message, "Give a budget of 200 or more.");
  }
  const left = items
    .slice(length)
    .map((item) => ("path" in item ? headOf(item) : typedAs(item, item.target)));
  if (left.length > 0) run.warn(overBudget(`The budget has no room for ${listSome(left, 10)}.`));

  const blocks = fitted(length);
  for (const [at, block] of blocks.entries()) {
    const item = items[at];
    if (block?.shown && item && "path" in item) guard.checkFound(item.path, item.secrets, block.shown.ranges);
  }
  const text = textOf(blocks);
  return {
    text,
    tokens: count(text),
    targets: blocks.flatMap((block) => block?.shown ?? []),
    ambiguous: blocks.flatMap((block) => block?.choice ?? []),
    secrets: guard.report(run),
  };
}

function withRelations(excerpt: Excerpt, mode: RelationMode): ListedExcerpt {
  const isSymbol = excerpt.kind !== "file" && excerpt.kind !== "lines";
  if (mode === "all" || (mode === "symbols" && isSymbol)) return excerpt;
  return { ...excerpt, lists: byRelation(() => []), isBare: true };
}

function spanOf({ ranges }: Excerpt): LineRange {
  return { startLine: ranges[0]?.startLine ?? 1, endLine: ranges.at(-1)?.endLine ?? 1 };
}

function headOf(excerpt: Excerpt): string {
  return labelOf(seenFrom(excerpt, excerpt), formatRange(spanOf(excerpt)));
}

function labelOf({ name, path }: { name?: string; path: string }, lines: number | string): string {
  return `${name === undefined ? "" : `${escapeControls(name)} `}${printablePath(path)}:${lines}`;
}

function choiceBlock(
  choice: AmbiguousTarget,
  tokens: number,
  count: Count,
  isUnlimited: boolean,
): Block | undefined {
  const { target, candidates } = choice;
  const textWith = (size: number): string =>
    [
      `${escapeControls(typedAs(choice, target) || ".")} has ${formatNumber(candidates.length)} matches. Name one:`,
      ...candidates.slice(0, size).map((each) => labelOf(seenFrom(choice, each), each.line)),
      ...(size < candidates.length ? [`+${candidates.length - size} more`] : []),
      "",
    ].join("\n");
  const most = isUnlimited ? candidates.length : Math.min(candidates.length, MAX_LISTED_CANDIDATES);
  const size = largestFitting(most, (each) => count(textWith(each)) <= tokens);
  if (size === 0) return undefined;
  return {
    text: textWith(size),
    choice: { target, candidates: candidates.slice(0, size), omitted: candidates.length - size },
  };
}

function excerptBlock(
  excerpt: ListedExcerpt,
  tokens: number,
  count: Count,
  isUnlimited: boolean,
): Block | undefined {
  const head = `${headOf(excerpt)}\n`;
  const room = tokens - count(head);
  // The first entry of each list is worth more than the last lines of a source that is truncated anyway.
  const listsWith = (size: number): string => listsText(excerpt, sizesFor(excerpt, size));
  const firsts = sum(RELATIONS, (relation) => Math.min(1, excerpt.lists[relation].length));
  const [least, usual] = [count(listsWith(0)), count(listsWith(firsts))];
  const tight = fitSource(excerpt, room - least, count);
  const source = tight?.isCut && usual < room / 3 ? fitSource(excerpt, room - usual, count) : tight;
  if (!source) return undefined;

  const used = count(source.text);
  const listBudget = Math.max(usual, LISTS.tokens, Math.min(LISTS.most, used * LISTS.share));
  const total = sum(RELATIONS, (relation) => excerpt.lists[relation].length);
  const size = isUnlimited
    ? total
    : largestFitting(total, (each) => count(listsWith(each)) <= Math.min(listBudget, room - used));
  const [sizes, { target, path, name, kind, lists }] = [sizesFor(excerpt, size), excerpt];
  return {
    text: head + source.text + listsWith(size),
    shown: {
      target,
      path,
      name,
      kind,
      ...spanOf(excerpt),
      ranges: source.ranges,
      truncated: source.isCut,
      ...byRelation((relation) => lists[relation].slice(0, sizes[relation])),
      omitted: byRelation((relation) => lists[relation].length - sizes[relation]),
    },
  };
}

function byRelation<T>(valueFor: (relation: Relation) => T): Record<Relation, T> {
  return Object.fromEntries(RELATIONS.map((each) => [each, valueFor(each)])) as Record<Relation, T>;
}

/** Distributes `total` entries over the lists, round robin. */
function sizesFor({ lists }: Excerpt, total: number): Record<Relation, number> {
  const sizes = byRelation(() => 0);
  for (let left = total; left > 0; ) {
    for (const relation of RELATIONS) {
      if (left === 0 || sizes[relation] === lists[relation].length) continue;
      sizes[relation]++;
      left--;
    }
  }
  return sizes;
}

function listsText(excerpt: ListedExcerpt, sizes: Record<Relation, number>): string {
  if (excerpt.isBare) return "";
  const { lists, elsewhere } = excerpt;
  const entry = (each: Neighbour): string =>
    labelOf(seenFrom(excerpt, each), each.line) +
    (each.confidence === "resolved" ? "" : ` (${each.confidence})`);
  return RELATIONS.map((relation) => {
    const [list, size] = [lists[relation], sizes[relation]];
    if (list.length === 0) return relation === "callers" ? `callers: ${NO_CALLERS[elsewhere]}\n` : "";
    const asText = list.slice(size).filter(({ confidence }) => confidence === "text").length;
    const linked = list.length - size - asText;
    const more = [...(linked > 0 ? [`+${linked} more`] : []), ...(asText > 0 ? [`+${asText} as text`] : [])];
    return `${relation}: ${[...list.slice(0, size).map(entry), ...more].join(", ")}\n`;
  }).join("");
}
