/** Normalizes an RPC method's name, which each language spells in its own case. */
export function methodKey(name: string): string {
  return name.replace(/Async$|_/g, "").toLowerCase();
}

/** Returns the key of a field of GraphQL's `Query`, `Mutation` or `Subscription`. */
export function operationKey(root: string, field: string): string {
  return `${root.toLowerCase()} ${methodKey(field)}`;
}
