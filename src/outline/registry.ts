import type { Descriptor } from "./grammar.js";
import { bash } from "./languages/bash/grammar.js";
import { c, cHeader } from "./languages/c/grammar.js";
import { cpp } from "./languages/cpp/grammar.js";
import { csharp } from "./languages/csharp/grammar.js";
import { elixir } from "./languages/elixir/grammar.js";
import { go } from "./languages/go/grammar.js";
import { java } from "./languages/java/grammar.js";
import { javascript } from "./languages/javascript/grammar.js";
import { kotlin } from "./languages/kotlin/grammar.js";
import { lua } from "./languages/lua/grammar.js";
import { markdown } from "./languages/markdown/grammar.js";
import { notebook } from "./languages/notebook/grammar.js";
import { php } from "./languages/php/grammar.js";
import { prisma } from "./languages/prisma/grammar.js";
import { python } from "./languages/python/grammar.js";
import { ruby } from "./languages/ruby/grammar.js";
import { rust } from "./languages/rust/grammar.js";
import { scala } from "./languages/scala/grammar.js";
import { sql } from "./languages/sql/grammar.js";
import { swift } from "./languages/swift/grammar.js";
import { tsx, typescript } from "./languages/typescript/grammar.js";
import { svelte, vue } from "./languages/vue/grammar.js";

export const GRAMMARS: readonly Descriptor[] = [
  // One line for each dialect.
  typescript,
  tsx,
  javascript,
  python,
  rust,
  go,
  java,
  c,
  cHeader,
  cpp,
  ruby,
  php,
  elixir,
  lua,
  bash,
  markdown,
  vue,
  svelte,
  sql,
  prisma,
  notebook,
  csharp,
  kotlin,
  scala,
  swift,
];

export function descriptorNamed(name: string | undefined): Descriptor | undefined {
  return GRAMMARS.find((descriptor) => descriptor.name === name);
}
