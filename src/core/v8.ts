/** Most of the V8 flags that we set were measured only on Node 20, and later versions complain about some. */
export const IS_MEASURED_V8 = process.versions.v8.startsWith("11.3.");

/** Loads `node:v8` only when a flag is set. */
export function setV8Flags(flags: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}
