import type { FileId } from "../../core/files.js";
import { folderOf } from "../../core/paths.js";
import { attributeLines } from "../../text/attribute-lines.js";
import { RuleList } from "../../text/rule-list.js";

export type Attribute = "generated" | "vendored";

const SETTING = /^([-!]?)linguist-(generated|vendored)(?:=(\w+))?$/;

/**
 * The linguist attributes from `.gitattributes` files. The last matching line of the nearest file decides.
 */
export class Attributes {
  readonly #byFolder = new Map<string, Record<Attribute, RuleList>>();
  /** For each pattern, a literal that all its matches contain. */
  readonly #literals = new Set<string>();

  add(path: string, text: string): void {
    if (!text.includes("linguist-")) return;
    const lines: Record<Attribute, string[]> = { generated: [], vendored: [] };
    for (const { pattern, settings } of attributeLines(text)) {
      for (const setting of settings) {
        const [, sign, attribute, value] = SETTING.exec(setting) ?? [];
        if (!attribute) continue;
        lines[attribute as Attribute].push((sign || value === "false" ? "!" : "") + pattern);
        this.#literals.add(requiredLiteral(pattern));
      }
    }
    const options = { source: path, base: folderOf(path), ignoreCase: false, isFile: false };
    this.#byFolder.set(options.base, {
      generated: new RuleList(lines.generated, options),
      vendored: new RuleList(lines.vendored, options),
    });
  }

  /** True where the attribute is set, false where it is turned off, and undefined where no line matches. */
  get(attribute: Attribute, path: string): boolean | undefined {
    // Unlike an ignore rule, a folder's attribute does not apply to the files in it.
    for (let folder = path; folder !== "" && this.#literals.size > 0; ) {
      folder = folderOf(folder);
      const found = this.#byFolder.get(folder)?.[attribute].match(path, false);
      if (found) return !found.negated;
    }
    return undefined;
  }

  /**
   * Returns the files that some line may match. Searching for the literals is far
   * cheaper than matching the patterns.
   */
  candidatesAmong(paths: readonly string[]): FileId[] {
    if (this.#literals.size === 0) return [];
    const literals = new RegExp([...this.#literals].join("|").replaceAll(".", "\\."));
    const ids: FileId[] = [];
    for (let id = 0; id < paths.length; id++) if (literals.test(paths[id] as string)) ids.push(id);
    return ids;
  }
}

/** Returns the longest run of plain characters before any set or escape, which may be empty. */
function requiredLiteral(pattern: string): string {
  const runs = pattern.replace(/[[\\].*/s, "").match(/[\w.-]{1,40}/g) ?? [];
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), "");
}
