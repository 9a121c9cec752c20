import { Ban, FileCode, Pin, PinOff, Plus } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { groupBy, sum } from "../../src/core/collections.js";
import { formatRange } from "../../src/core/ranges.js";
import { listSome } from "../../src/text/wording.js";
import { Bar, IconButton } from "../parts/controls.js";
import { Path } from "../parts/path.js";
import { formatNumber } from "../parts/wording.js";
import { isPinned, withMode, without, withPinned } from "../state/choices.js";
import { edit, openFile, useRoute } from "../state/route.js";
import type { Preview } from "./use-preview.js";

interface Item {
  path: string;
  reasons: readonly string[];
  /** Absent when only signatures are shown, and empty for the whole file. */
  lines: string[] | undefined;
  tokens: number;
  offset: number;
}

const SHOWN_AT_A_TIME = 100;
/** The packer words these for the command's arguments. */
const OWN_REASONS: Readonly<Record<string, string>> = {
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

/** What is in the prompt and why, and what nearly was. */
export function Contents({ preview, onShow }: { preview: Preview; onShow(offset: number): void }): ReactNode {
  const items = useMemo(() => itemsOf(preview), [preview]);
  const [chosen, setChosen] = useState<number>();
  const largest = items.reduce((most, { tokens }) => Math.max(most, tokens), 1);
  const row = (item: Item): ReactNode => (
    <Included key={item.path} item={item} largest={largest} onShow={onShow} />
  );
  const { omitted, omittedCount } = preview;
  const isNear = omitted.some(({ target }) => target !== undefined);
  const lists = [
    { title: "Source", items: items.filter(({ lines }) => lines).map(row) },
    { title: "Signatures", items: items.filter(({ lines }) => !lines).map(row) },
    {
      title: isNear ? "Nearly made it" : "Left out",
      items: omitted.map((each) => (
        <LeftOut key={`${each.target ?? each.path} ${each.reason}`} omission={each} />
      )),
      total: omittedCount,
    },
  ];
  const at =
    chosen ??
    Math.max(
      0,
      lists.findIndex((list) => list.items.length > 0),
    );
  const list = lists[at] as (typeof lists)[number];
  return (
    <>
      <div className="tabs">
        {lists.map(({ title, items, total = items.length }, index) => (
          <button key={title} type="button" aria-pressed={index === at} onClick={() => setChosen(index)}>
            {title} <span className="count">{formatNumber(total)}</span>
          </button>
        ))}
      </div>
      <List key={at} {...list} />
    </>
  );
}

function List({
  title,
  items,
  total = items.length,
}: {
  title: string;
  items: readonly ReactNode[];
  total?: number;
}): ReactNode {
  const [shown, setShown] = useState(SHOWN_AT_A_TIME);
  return (
    <>
      <ul className="pieces" aria-label={title}>
        {items.slice(0, shown)}
      </ul>
      {total === 0 && <p className="more muted">Nothing.</p>}
      {shown < items.length && (
        <button type="button" className="link more" onClick={() => setShown(shown + SHOWN_AT_A_TIME)}>
          Show more
        </button>
      )}
      {shown >= items.length && total > items.length && (
        <p className="more muted">and {formatNumber(total - items.length)} others</p>
      )}
    </>
  );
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
  const { choices } = useRoute();
  const extent = lines && (lines.length > 0 ? `Lines ${listSome(lines, 2)}` : "Whole file");
  const why = [extent, reasons.map((reason) => OWN_REASONS[reason] ?? reason).join("; ")]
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
        <IconButton icon={FileCode} label={`Open ${path}`} onClick={() => openFile(path, lines?.[0])} />
        {isPinned(choices, path) ? (
          <IconButton
            icon={PinOff}
            label={`Leave ${path} to the task`}
            onClick={() => edit({ choices: without(choices, path) })}
          />
        ) : (
          <IconButton
            icon={Pin}
            label={`Show all of ${path}`}
            onClick={() => edit({ choices: withPinned(choices, path) })}
          />
        )}
        <IconButton
          icon={Ban}
          label={`Leave out ${path}`}
          onClick={() => edit({ choices: withMode(choices, path, "off") })}
        />
      </span>
      <span className={`cost ${lines ? "full" : "map"}`}>
        {formatNumber(tokens)}
        <Bar share={tokens / largest} />
      </span>
    </li>
  );
}

function LeftOut({ omission }: { omission: Preview["omitted"][number] }): ReactNode {
  const { path, reason, ranges, target = path } = omission;
  const { choices } = useRoute();
  return (
    <li>
      <button
        type="button"
        className="piece"
        onClick={() => openFile(path, ranges?.[0] && formatRange(ranges[0]))}
      >
        <Path path={path} suffix={target.slice(path.length)} />
        <span className="why">{reason}</span>
      </button>
      {!isPinned(choices, target) && (
        <button
          type="button"
          className="small"
          aria-label={`Add ${target}`}
          onClick={() => edit({ choices: withPinned(choices, target) })}
        >
          <Plus /> Add
        </button>
      )}
    </li>
  );
}
