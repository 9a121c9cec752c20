import type { Descriptor } from "./grammar.js";
import { go } from "./languages/go/grammar.js";
import { java } from "./languages/java/grammar.js";
import { javascript } from "./languages/javascript/grammar.js";
import { python } from "./languages/python/grammar.js";
import { rust } from "./languages/rust/grammar.js";
import { tsx, typescript } from "./languages/typescript/grammar.js";

export const GRAMMARS: readonly Descriptor[] = [
  // One line for each dialect.
  typescript,
  tsx,
  javascript,
  python,
  rust,
  go,
  java,
];

export function descriptorNamed(name: string | undefined): Descriptor | undefined {
  return GRAMMARS.find((descriptor) => descriptor.name === name);
}
