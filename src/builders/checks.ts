import { RepobriefError } from "../core/errors.js";

function misuse(name: string, expected: string, value: unknown): RepobriefError {
  const got = typeof value === "number" ? value : value === null ? "null" : typeof value;
  return new RepobriefError(
    "invalid_request",
    `${name}: expected ${expected}, got ${got}.`,
    "Correct that value and try again.",
  );
}

/** Throws unless the value is a valid count. Infinity is allowed. */
export function checkCount(name: string, value: number): void {
  if (!(value >= 0) || (!Number.isInteger(value) && value !== Number.POSITIVE_INFINITY))
    throw misuse(name, "a whole number of 0 or more", value);
}

export function checkText(name: string, value: unknown): void {
  if (typeof value !== "string") throw misuse(name, "text", value);
}
