import { Ban, FileCode, Pin, PinOff } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { groupBy, sum } from "../../src/core/collections.js";
import { formatRange } from "../../src/core/ranges.js";
import { listSome } from "../../src/text/wording.js";
import { Bar, IconButton } from "../parts/controls.js";
import { firstClick } from "../parts/focus.js";
import { Path } from "../parts/path.js";
import { type ListedPlace, rowsOf, TabbedLists } from "../parts/place-list.js";
import { formatNumber } from "../parts/wording.js";
import { isPinned } from "../state/choices.js";
import { openFile, useRoute } from "../state/route.js";
import { setMode, togglePinned } from "../state/selection.js";
import type { Preview } from "./use-preview.js";

interface Item {
  path: string;
  reasons: readonly string[];
  /** Undefined when only signatures are shown, and empty when the whole file is. */
  lines: string[] | undefined;
  tokens: number;
  offset: number;
}

/** The packer's reasons refer to the command's arguments, so the page rewords these. */
const REWORDED_REASONS: Readonly<Record<string, string>> = {
  named: "you chose it",
  "matches a map pattern": "you chose its code map",
};

function itemsOf({ files, breakdown }: Preview): Item[] {
  const byPath = groupBy(breakdown?.pieces ?? [], ({ path }) => path);
  return files.map(({ path, reasons }) => {
    const pieces = byPath.get(path) ?? [];
    const source = pieces.filter(({ kind }) => kind === "source");
    const lines = source.length > 0 ? source.flatMap((piece) => piece.lines ?? []) : undefined;
    return {
      path,
      reasons,
      lines,
      tokens: sum(pieces, ({ tokens }) => tokens),
      offset: (source[0] ?? pieces[0])?.offset ?? 0,
    };
  });
}

/** Lists what is in the prompt and why, and what was nearly included. */
export function Contents({ preview, onShow }: { preview: Preview; onShow(offset: number): void }): ReactNode {
  const items = useMemo(() => itemsOf(preview), [preview]);
  const largest = items.reduce((most, { tokens }) => Math.max(most, tokens), 1);
  const row = (item: Item): ReactNode => (
    <Included key={item.path} item={item} largest={largest} onShow={onShow} />
  );
  const { omitted, omittedCount } = preview;
  const hasNearMisses = omitted.some(({ target }) => target !== undefined);
  const lists = [
    { title: "Source", items: items.filter(({ lines }) => lines).map(row) },
    { title: "Signatures", items: items.filter(({ lines }) => !lines).map(row) },
    {
      title: hasNearMisses ? "Nearly made it" : "Left out",
      items: rowsOf(omitted.map(placeOf)),
      total: omittedCount,
    },
  ];
  return <TabbedLists lists={lists} />;
}

function Included({
  item,
  largest,
  onShow,
}: {
  item: Item;
  largest: number;
  onShow(offset: number): void;
}): ReactNode {
  const { path, reasons, lines, tokens, offset } = item;
  const isWhole = isPinned(useRoute().choices, path);
  const extent = lines && (lines.length > 0 ? `Lines ${listSome(lines, 2)}` : "Whole file");
  const why = [extent, reasons.map((reason) => REWORDED_REASONS[reason] ?? reason).join("; ")]
    .filter(Boolean)
    .join(" · ");
  return (
    <li>
      <button type="button" className="piece" onClick={() => onShow(offset)}>
        <Path path={path} />
        <span className="why" title={why}>
          {why}
        </span>
      </button>
      <span className="piece-actions">
        <IconButton
          icon={FileCode}
          label={`Open ${path}`}
          onClick={() => openFile(path, { lines: lines?.[0] })}
        />
        <IconButton
          icon={isWhole ? PinOff : Pin}
          label={isWhole ? `Leave ${path} to the task` : `Show all of ${path}`}
          onClick={firstClick(() => togglePinned(path))}
        />
        <IconButton icon={Ban} label={`Leave out ${path}`} onClick={firstClick(() => setMode(path, "off"))} />
      </span>
      <span className={`cost ${lines ? "full" : "map"}`}>
        {formatNumber(tokens)}
        <Bar share={tokens / largest} />
      </span>
    </li>
  );
}

function placeOf({ path, reason, ranges, target = path }: Preview["omitted"][number]): ListedPlace {
  const suffix = target.slice(path.length);
  const spot = { lines: ranges?.[0] && formatRange(ranges[0]), symbol: /^#(.*)/s.exec(suffix)?.[1] };
  return { path, suffix, note: reason, spot, target };
}
