import { groupBy } from "../../../core/collections.js";
import { compareText, folderOf } from "../../../core/paths.js";
import { plural, printablePath } from "../../../text/wording.js";
import type { Model } from "./find-models.js";
import type { Part } from "./part.js";
import { commonLocationOf } from "./routes.js";

interface Row {
  model: Model;
  columns: string[];
  related: string[];
}

/** Nearly every table has these columns, so they are not listed. */
const BOOKKEEPING = /^(id|(date)?(created|updated|modified|deleted)(at|ts|on)?|rowversion)$/;
/** The most columns of a model that are named. */
const MAX_COLUMNS = 30;

const folded = (name: string): string => name.toLowerCase().replaceAll("_", "");

/**
 * Writes a row for each model, below its file or folder. With little room, the most
 * referenced models come first.
 */
export function dataModelPart(models: readonly Model[]): Part {
  const names = new Map(models.map(({ name }) => [folded(name), name]));
  const rows = models.map((model): Row => {
    const references = model.fields.filter(({ target = "" }) => names.has(folded(target)));
    const taken = new Set(references.flatMap(({ name }) => [folded(name), `${folded(name)}id`]));
    const columns = model.fields
      .map(({ name }) => name)
      .filter((name) => name !== "" && !taken.has(folded(name)) && !BOOKKEEPING.test(folded(name)));
    const related = references
      .toSorted((a, b) => Number(a.isList ?? false) - Number(b.isList ?? false))
      .map(({ target = "", isList }) => `${names.get(folded(target))}${isList ? "[]" : ""}`);
    return { model, columns: [...new Set(columns)], related: [...new Set(related)] };
  });
  const referrers = groupBy(
    rows.flatMap(({ related }) => related),
    String,
  );
  const weightOf = ({ model, columns, related }: Row): number =>
    (referrers.get(model.name)?.length ?? 0) * 3 + related.length + Math.sqrt(columns.length);
  rows.sort((a, b) => weightOf(b) - weightOf(a));

  // Successive levels add the models' names, then their relations and first columns, and
  // then one more column for all.
  const write = (level: number): string => {
    const detailed = new Set(rows.slice(0, Math.max(0, level - rows.length)));
    const most = Math.max(0, level - 2 * rows.length) + 4;
    const shown = rows.slice(0, level);
    const byFile = groupBy(shown, ({ model }) => model.path);
    const homes = groupBy(shown, ({ model: { path } }) =>
      (byFile.get(path)?.length ?? 0) > 2 ? path : folderOf(path),
    );
    const lines = [...homes]
      .sort((a, b) => b[1].length - a[1].length || compareText(a[0], b[0]))
      .flatMap(([, own]) => {
        const bare = own.filter((row) => !detailed.has(row)).map(({ model }) => model.name);
        const home = printablePath(commonLocationOf(own.map(({ model }) => model.path)));
        const rest = bare.length > 0 ? [`  ${bare.join(", ")}`] : [];
        return [home, ...own.filter((row) => detailed.has(row)).map((row) => lineOf(row, most)), ...rest];
      });
    return [
      ...lines,
      ...(level < rows.length ? [`… ${plural(rows.length - level, "other model")}`] : []),
    ].join("\n");
  };
  const levels = rows.length > 0 ? 2 * rows.length + MAX_COLUMNS - 4 : 0;
  return {
    name: "data model",
    note: "name: columns, but for keys and timestamps -> related models",
    levels,
    write,
  };
}

function lineOf({ model, columns, related }: Row, most: number): string {
  const list = (items: readonly string[]): string =>
    [...items.slice(0, most), ...(items.length > most ? [`+${items.length - most}`] : [])].join(", ");
  return `  ${model.name}${columns.length > 0 ? `: ${list(columns)}` : ""}${related.length > 0 ? ` -> ${list(related)}` : ""}`;
}
