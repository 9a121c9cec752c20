import { type ReactNode, useState } from "react";
import { openFile, type Spot } from "../state/route.js";
import { AddButton } from "./add-button.js";
import { firstClick, useFocusInList } from "./focus.js";
import { Path } from "./path.js";
import { escapeControls, formatNumber } from "./wording.js";

/** A place in the code that can be opened and added to the selection. */
export interface ListedPlace {
  path: string;
  /** The text after the path, such as a line number. */
  suffix?: string;
  note: string;
  spot?: Spot;
  /** The target that the Add button adds. It is absent for deleted code, which cannot be opened either. */
  target?: string;
}

const SHOWN_AT_A_TIME = 100;

function PlaceRow({ place: { path, suffix, note, spot, target } }: { place: ListedPlace }): ReactNode {
  return (
    <li>
      <button
        type="button"
        className="piece"
        disabled={!target}
        onClick={firstClick(() => openFile(path, spot))}
      >
        <Path path={path} suffix={suffix} />
        <span className="why">{escapeControls(note)}</span>
      </button>
      {target && <AddButton target={target} />}
    </li>
  );
}

export function rowsOf(places: readonly ListedPlace[]): ReactNode[] {
  const byKey = new Map(places.map((place) => [`${place.path}${place.suffix} ${place.note}`, place]));
  return Array.from(byKey, ([key, place]) => <PlaceRow key={key} place={place} />);
}

export interface Tab {
  title: string;
  items: readonly ReactNode[];
  /** The full count, if it is more than the number of items. */
  total?: number;
}

/** Shows several lists as tabs. The first list that is not empty starts selected. */
export function TabbedLists({ lists }: { lists: readonly Tab[] }): ReactNode {
  const [chosen, setChosen] = useState<number>();
  const at =
    chosen ??
    Math.max(
      0,
      lists.findIndex((list) => list.items.length > 0),
    );
  return (
    <>
      <div className="tabs">
        {lists.map(({ title, items, total = items.length }, index) => (
          <button key={title} type="button" aria-pressed={index === at} onClick={() => setChosen(index)}>
            {title} <span className="count">{formatNumber(total)}</span>
          </button>
        ))}
      </div>
      <List key={at} {...(lists[at] as Tab)} />
    </>
  );
}

export function List({ title, items, total = items.length }: Tab): ReactNode {
  const [[shown, setShown], list] = [useState(SHOWN_AT_A_TIME), useFocusInList()];
  return (
    <>
      <ul ref={list} className="pieces" aria-label={title} tabIndex={-1}>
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
