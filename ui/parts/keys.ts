import { useEffect, useEffectEvent } from "react";

export const COMMAND_KEY = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Whether the element is a text field, which has its own undo. */
export function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("input, textarea");
}

/** Whether a key was pressed without a modifier and outside a form field. */
export function isPlainKey({
  target,
  ctrlKey,
  metaKey,
  altKey,
}: Pick<KeyboardEvent, "target" | "ctrlKey" | "metaKey" | "altKey">): boolean {
  return (
    !ctrlKey &&
    !metaKey &&
    !altKey &&
    !(target instanceof Element && target.matches("input, textarea, select"))
  );
}

/** Listens for keys anywhere except in a dialog. `handle` returns whether it used the key. */
export function useKeys(handle: (event: KeyboardEvent) => boolean): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
    if (handle(event)) event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
