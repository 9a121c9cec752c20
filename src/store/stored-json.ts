/** A column of JSON, or undefined if it is damaged so that it no longer parses or has its shape. */
export function parseStored<T>(text: string, isWhole: (value: Partial<T>) => boolean): T | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && isWhole(value) ? (value as T) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
