import { useEffect, useState } from "react";

/** The value once it has stopped changing. It is compared as JSON. */
export function useSettled<T>(value: T, delayMs: number): T {
  const json = JSON.stringify(value);
  const [settled, setSettled] = useState({ json, value });
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ json, value: JSON.parse(json) }), delayMs);
    return () => clearTimeout(timer);
  }, [json, delayMs]);
  return settled.json === json ? value : settled.value;
}

/** Gives a text the id of the one before while it is that one being typed, so that the query log has it once. */
export function queryIds(): (text: string) => string {
  let last = { text: "", id: "" };
  return (given) => {
    const text = given.trim();
    const isSame = last.text !== "" && (text.startsWith(last.text) || last.text.startsWith(text));
    last = { text, id: isSame ? last.id : crypto.getRandomValues(new Uint32Array(2)).join("-") };
    return last.id;
  };
}
