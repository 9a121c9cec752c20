import type { CorpusFile } from "../../core/files.js";
import type { Linker } from "../linker.js";
import { byName } from "./by-name.js";
import { c } from "./c.js";
import { withConventions } from "./conventions.js";
import { csharp } from "./csharp.js";
import { dart } from "./dart.js";
import { gdscript } from "./gdscript.js";
import { go } from "./go.js";
import { groovy } from "./groovy.js";
import { haskell } from "./haskell.js";
import { hcl } from "./hcl.js";
import { java } from "./java.js";
import { javascript } from "./javascript.js";
import { julia } from "./julia.js";
import { kotlin } from "./kotlin.js";
import { markdown } from "./markdown.js";
import { ocaml } from "./ocaml.js";
import { perl } from "./perl.js";
import { php } from "./php.js";
import { powershell } from "./powershell.js";
import { python } from "./python.js";
import { r } from "./r.js";
import { ruby } from "./ruby.js";
import { rust } from "./rust.js";
import { solidity } from "./solidity.js";
import { templateLinkerOf } from "./templates.js";
import { zig } from "./zig.js";

/** Languages that can refer to one another's symbols share a family name. */
const FAMILIES = new Map([
  ["typescript", "javascript"],
  ["vue", "javascript"],
  ["svelte", "javascript"],
  ["astro", "javascript"],
  ["cpp", "c"],
  ["objc", "c"],
  ["groovy", "jvm"],
  ["kotlin", "jvm"],
  ["scala", "jvm"],
  ["java", "jvm"],
]);

const LINKERS = new Map(
  Object.entries({
    javascript,
    python,
    go,
    rust,
    java,
    kotlin,
    csharp,
    php,
    ruby,
    c,
    markdown,
    dart,
    gdscript,
    groovy,
    haskell,
    hcl,
    julia,
    ocaml,
    perl,
    powershell,
    r,
    solidity,
    zig,
  }).map(([language, linker]) => [language, withConventions(linker, language)]),
);

export function familyOf({ language }: CorpusFile): string {
  return FAMILIES.get(language) ?? language;
}

/** A language that is not listed here is linked by name. */
export function linkerOf(file: CorpusFile): Linker {
  return templateLinkerOf(file) ?? LINKERS.get(file.language) ?? LINKERS.get(familyOf(file)) ?? byName;
}
