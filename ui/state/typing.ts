import { useEffect, useState } from "react";

/** Returns the value once it has stopped changing for `delayMs`. Values are compared as JSON. */
export function useDebounced<T>(value: T, delayMs: number): T {
  const json = JSON.stringify(value);
  const [settled, setSettled] = useState({ json, value });
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ json, value: JSON.parse(json) }), delayMs);
    return () => clearTimeout(timer);
  }, [json, delayMs]);
  return settled.json === json ? value : settled.value;
}

/** One text is an edit of another if their common start and end cover this share of the shorter text. */
const MIN_COMMON_SHARE = 0.75;

function isEditOf(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end >= MIN_COMMON_SHARE * shorter;
}

/**
 * Returns a function that gives a query its id. The id stays the same while a query is being typed, so that the query
 * log records it once.
 */
export function queryIds(): (text: string) => string {
  let last = { text: "", id: "" };
  return (given) => {
    const text = given.trim();
    const isSame = last.text !== "" && isEditOf(text, last.text);
    last = { text, id: isSame ? last.id : crypto.getRandomValues(new Uint32Array(2)).join("-") };
    return last.id;
  };
}
