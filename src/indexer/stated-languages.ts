import { compareLists, replaceIn } from "../core/list-changes.js";
import { baseName, depthOf, extensionOf, folderOf } from "../core/paths.js";
import { languageCalled, languageOf } from "../outline/languages.js";
import { attributeLines } from "../text/attribute-lines.js";
import { type ByPattern, statedFor } from "../text/by-pattern.js";
import { decodeAs } from "../text/decode.js";
import { encodingOf, type StatedEncodings } from "../text/encodings.js";
import { isNotebook } from "../text/notebook.js";
import { RuleList } from "../text/rule-list.js";
import type { FileRecord, FileSet } from "../workspace/file-set.js";
import type { Rules } from "../workspace/ignore/rules.js";
import { withFields } from "../workspace/record-columns.js";

/** The setting `parsing.fileTypes`: languages by pattern, in gitignore syntax. The last pattern that matches holds. */
export type FileTypes = ByPattern;

interface StatedSettings {
  encodings: StatedEncodings;
  fileTypes: FileTypes;
}

/** Extensions that several languages use. */
const SHARED = /^\.(?:h|m|pl|r|gd|sol|cfg|tmpl)$/;
const ATTRIBUTE = "linguist-language=";

/** The encodings and languages that the settings and `linguist-language` give to files. */
class Statements {
  /** `attributes` is in the order in which lines override one another. */
  constructor(
    private readonly settings: StatedSettings,
    private readonly attributes: readonly { rule: RuleList; language: string }[],
  ) {}

  get isEmpty(): boolean {
    const { encodings, fileTypes } = this.settings;
    return this.attributes.length + Object.keys({ ...encodings, ...fileTypes }).length === 0;
  }

  apply(record: FileRecord): FileRecord {
    const encoding = record.encoding && encodingOf(record.path, record.encoding, this.settings.encodings);
    const statedLanguage = this.#languageOf(record.path);
    return statedLanguage || encoding !== record.encoding
      ? withFields(record, { encoding, statedLanguage })
      : record;
  }

  #languageOf(path: string): string | undefined {
    // Read in any other way, a notebook would show its outputs.
    if (isNotebook(path)) return undefined;
    const set = statedFor(path, this.settings.fileTypes);
    if (set !== undefined) return languageCalled(set);
    // Many repositories label their `*.js` as Java only to change GitHub's statistics, so a clear extension wins.
    const extension = extensionOf(path);
    if (languageOf(path) !== "text" && !SHARED.test(extension)) return undefined;
    const language = this.attributes.findLast(({ rule }) => rule.match(path, false))?.language;
    return extension !== ".h" || /^(?:c|cpp|obj.*)$/.test(language ?? "") ? language : undefined;
  }
}

/** A list of records, and the result of applying the statements to it. */
interface Restated {
  settingsKey: string;
  records: readonly FileRecord[];
  statements: Statements;
  result: readonly FileRecord[];
}

const byRecords = new WeakMap<readonly FileRecord[], Restated>();
/** The latest result for a working tree. Its rules survive edits, so they are the key for updating incrementally. */
const latestByRules = new WeakMap<Rules, Restated>();

/**
 * Applies the stated encodings and languages to the records. The same arguments give the same list, and an unchanged
 * record the same object, because later stages cache by identity.
 */
export async function asStated(
  records: readonly FileRecord[],
  files: Pick<FileSet, "read" | "rules">,
  { encodings, fileTypes }: StatedSettings,
): Promise<readonly FileRecord[]> {
  const settingsKey = JSON.stringify([encodings, fileTypes]);
  const known = byRecords.get(records);
  if (known?.settingsKey === settingsKey) return known.result;
  const latest = latestByRules.get(files.rules);
  let restated = latest?.settingsKey === settingsKey ? afterEdits(latest, records) : undefined;
  if (!restated) {
    const attributeFiles = records.filter(isAttributeFile).sort((a, b) => depthOf(a.path) - depthOf(b.path));
    const attributes = await readAttributes(attributeFiles, files);
    const statements = new Statements({ encodings, fileTypes }, attributes);
    const result = statements.isEmpty ? records : records.map((record) => statements.apply(record));
    restated = { settingsKey, records, statements, result };
  }
  byRecords.set(records, restated);
  latestByRules.set(files.rules, restated);
  return restated.result;
}

/** Updates an earlier result for the changed records. Returns undefined if a `.gitattributes` has changed. */
function afterEdits(earlier: Restated, records: readonly FileRecord[]): Restated | undefined {
  const change = compareLists(earlier.records, records);
  const added = change.added.map((at) => records[at] as FileRecord);
  const removed = change.removed.map((at) => earlier.records[at] as FileRecord);
  if (added.some(isAttributeFile) || removed.some(isAttributeFile)) return undefined;
  const { statements } = earlier;
  if (statements.isEmpty) return { ...earlier, records, result: records };
  const paths = removed.map(({ path }) => path);
  const stated = added.map((record) => statements.apply(record));
  return { ...earlier, records, result: replaceIn(earlier.result, paths, stated) };
}

function isAttributeFile({ path }: FileRecord): boolean {
  return path.endsWith(".gitattributes") && baseName(path) === ".gitattributes";
}

async function readAttributes(
  sources: readonly FileRecord[],
  files: Pick<FileSet, "read">,
): Promise<{ rule: RuleList; language: string }[]> {
  const found: { rule: RuleList; language: string }[] = [];
  for (const record of sources) {
    if (record.encoding === null) continue;
    const options = { source: record.path, base: folderOf(record.path), ignoreCase: false, isFile: false };
    for (const { pattern, settings } of attributeLines(decodeAs(await files.read(record), record.encoding))) {
      const name = settings.findLast((setting) => setting.startsWith(ATTRIBUTE))?.slice(ATTRIBUTE.length);
      // A pattern that matches every file also exists only for GitHub's statistics.
      if (name && !/^[*.]+$/.test(pattern))
        found.push({ rule: new RuleList([pattern], options), language: languageCalled(name) ?? "text" });
    }
  }
  return found;
}
