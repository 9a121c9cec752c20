/** Converts `order_line` or `orderLine` to `OrderLine`. */
export function pascalCase(name: string): string {
  return name.replace(/(?:^|_)(\p{L})/gu, (_, letter: string) => letter.toUpperCase());
}

/** Converts `OrderLine` to `order_line`, and `APIKey` to `api_key`. */
export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_").toLowerCase();
}

export function lowerFirst(name: string): string {
  return name.charAt(0).toLowerCase() + name.slice(1);
}

export function isCapitalised(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}
