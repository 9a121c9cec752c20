import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { defaultHome, defaultUserSettingsFile } from "../config/places.js";
import { resolveLinks } from "../config/real-path.js";
import { loadSettings } from "../config/settings.js";
import { getOrCreate } from "../core/collections.js";
import { codeOf } from "../core/errors.js";
import { joinPath, toWorkspacePath } from "../core/paths.js";
import { runNow, type Steps } from "../core/steps.js";
import type { StatedEncodings } from "../text/encodings.js";
import { explainVerdict } from "../workspace/ignore/explain.js";
import { type RuleOptions, Rules } from "../workspace/ignore/rules.js";
import { usualRules } from "../workspace/ignore/usual.js";
import { type FileText, readStart } from "./read-file.js";

/** The same ignore rules as the commands use. */
export function rulesOf(root: string, changes: Partial<RuleOptions> = {}): Rules {
  const warnings: string[] = [];
  const settings = loadSettings(root, defaultUserSettingsFile(), (message) => warnings.push(message));
  const rules = new Rules(root, { ...usualRules(settings, defaultHome()), ...changes });
  for (const warning of warnings) rules.warnings.add(warning);
  return rules;
}

/** Why a file of the workspace may not be read, by its own name or by that of its link's target. */
export function* refusalOf(rules: Rules, path: string): Steps<string | undefined> {
  const target = toWorkspacePath(rules.root, resolveLinks(resolve(rules.root, path)));
  if (target === undefined) return "leads out of the workspace";
  for (const each of new Set([path, target])) {
    const verdict = yield* rules.verdictOn(each, { isFolder: false });
    if (verdict.excludedBy) return `is ${explainVerdict(each, verdict).reason}`;
    if (verdict.isBroughtBack)
      rules.warnings.add(`A ! line in .aiignore brings back what git ignores: ${each}.`);
  }
  return undefined;
}

/** A workspace's files as the rules allow them, read straight from the disk. */
export class Project {
  readonly #listings = new Map<string, { files: string[]; folders: string[] }>();

  readonly encodings: StatedEncodings;

  constructor(readonly rules: Rules) {
    const settings = loadSettings(rules.root, defaultUserSettingsFile(), (message) =>
      rules.warnings.add(message),
    );
    this.encodings = settings.parsing.encodings;
  }

  has(path: string): boolean {
    const file = join(this.rules.root, path);
    return existsSync(file) && statSync(file).isFile() && !runNow(refusalOf(this.rules, path));
  }

  all(): string[] {
    return this.list("", true);
  }

  read(path: string): FileText {
    const note = runNow(refusalOf(this.rules, path));
    if (note) return { content: "", note, isCut: false };
    return readStart(join(this.rules.root, path), {
      isNamed: false,
      stated: { path, encodings: this.encodings },
    });
  }

  list(folder: string, isDeep: boolean): string[] {
    const { files, folders } = getOrCreate(this.#listings, folder, () => this.#listOne(folder));
    return isDeep ? [...files, ...folders.flatMap((each) => this.list(each, true))] : files;
  }

  #listOne(folder: string): { files: string[]; folders: string[] } {
    const listing = { files: [] as string[], folders: [] as string[] };
    const place = join(this.rules.root, folder);
    try {
      for (const entry of existsSync(place) && statSync(place).isDirectory()
        ? readdirSync(place, { withFileTypes: true })
        : []) {
        const [path, isFolder] = [joinPath(folder, entry.name), entry.isDirectory()];
        if (!runNow(this.rules.verdictOn(path, { isFolder })).excludedBy)
          listing[isFolder ? "folders" : "files"].push(path);
      }
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      this.rules.warnings.add(`The folder ${folder || "."} cannot be read (${codeOf(error)}).`);
    }
    return { files: listing.files.sort(), folders: listing.folders.sort() };
  }
}
