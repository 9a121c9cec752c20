// The keys that link a schema to the code that queries it.

/** SQL ignores case, and a query may leave out the table's schema. */
export function tableKey(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1).toLowerCase();
}

/**
 * Prisma's client has a property for each model. This key differs from the table's, so
 * that it links to no migration.
 */
export function modelKey(name: string): string {
  return `model ${name.toLowerCase()}`;
}
