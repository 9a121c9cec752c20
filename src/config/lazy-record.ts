type Made<Makers> = { readonly [Key in keyof Makers]: Makers[Key] extends () => infer Value ? Value : never };

/** An object whose values are each made when first read. Schemas are slow to build, and a command needs few of them. */
export function lazyRecord<Makers extends Record<string, () => unknown>>(makers: Makers): Made<Makers> {
  const record = {};
  for (const [key, make] of Object.entries(makers)) {
    let value: unknown;
    const get = (): unknown => {
      value ??= make();
      return value;
    };
    Object.defineProperty(record, key, { enumerable: true, get });
  }
  return record as Made<Makers>;
}
