import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { defaultHome, defaultUserSettingsFile } from "../config/places.js";
import { resolveLinks, targetInside } from "../config/real-path.js";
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

/** Loads the same ignore rules that the commands use. */
export function rulesOf(root: string, changes: Partial<RuleOptions> = {}): Rules {
  const warnings: string[] = [];
  const settings = loadSettings(root, defaultUserSettingsFile(), (message) => warnings.push(message));
  const rules = new Rules(root, { ...usualRules(settings, defaultHome()), ...changes });
  for (const warning of warnings) rules.warnings.add(warning);
  return rules;
}

/** Says why a workspace file may not be read, if so. Both its own path and its link's target are checked. */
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

/** Reads the workspace's files straight from the disk, as far as the ignore rules allow. */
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

/**
 * Reads a file that the user names. People keep their notes out of git, so git's ignore rules do not apply, but the
 * others do.
 */
export function* readNamedFile(
  { root, options }: Rules,
  named: string,
  encodings: StatedEncodings = {},
): Steps<FileText> {
  const path = targetInside(root, named);
  const note =
    path === undefined
      ? undefined
      : yield* refusalOf(new Rules(root, { ...options, useGitignore: false }), path);
  if (note) return { content: "", note, isCut: false };
  return readStart(resolve(root, named), { stated: path === undefined ? undefined : { path, encodings } });
}
