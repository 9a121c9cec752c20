import { type RefObject, useLayoutEffect, useRef } from "react";

/** Keeps the focus in a list: when the focused row is removed, the row that takes its place gets the focus. */
export function useFocusInList(): RefObject<HTMLUListElement | null> {
  const list = useRef<HTMLUListElement>(null);
  // This is read before the rows are replaced, because browsers differ in the events that they fire on removal.
  const focusedRow = [...(list.current?.children ?? [])].findIndex((row) =>
    row.contains(document.activeElement),
  );
  useLayoutEffect(() => {
    if (focusedRow < 0 || document.activeElement !== document.body) return;
    const row = list.current?.children[focusedRow] ?? list.current?.lastElementChild;
    ([...(row?.querySelectorAll("button") ?? [])].at(-1) ?? list.current)?.focus();
  });
  return list;
}

/** Wraps a handler to ignore the second click of a double click, when another element may be under the pointer. */
export function firstClick(act: () => void): (event: { detail: number }) => void {
  return ({ detail }) => {
    if (detail < 2) act();
  };
}
