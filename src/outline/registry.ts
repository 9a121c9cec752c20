import type { Descriptor } from "./grammar.js";
import * as all from "./languages/all.js";

export const GRAMMARS: readonly Descriptor[] = Object.values(all);

export function descriptorNamed(name: string | undefined): Descriptor | undefined {
  return GRAMMARS.find((descriptor) => descriptor.name === name);
}
