import { relativePath } from "../../core/current-folder.js";
import { compareText } from "../../core/paths.js";
import { largestFitting } from "../../text/fitting.js";
import { shorten } from "../../text/lines.js";
import { escapeControls, formatNumber, listSome } from "../../text/wording.js";
import { isPublished, type PackageList, type Row } from "./package-list.js";
import { firstSentence } from "./prose.js";
import type { PackageTable, TableStyle } from "./table-types.js";

/** The most characters of a purpose, and the most dependencies, that a row shows. */
interface Detail {
  purpose: number;
  uses: number;
}

const HEADER = "name | folder | entry | uses | purpose\n";
const [FULL, SHORT, BARE] = [
  { purpose: 140, uses: 6 },
  { purpose: 60, uses: 3 },
  { purpose: 0, uses: 0 },
] as const;
const MAX_NAME_LENGTH = 100;

/** Writes as many rows as fit. Detail is dropped before any published package is. */
export function writeTable(list: PackageList, allowance: number, style: TableStyle): PackageTable {
  const { rows } = list;
  const fits = (count: number, detail: Detail): boolean =>
    style.tokenizer.count(render(list, count, detail, style)) <= allowance;
  const published = rows.filter(({ area }) => isPublished(area)).length;
  const detail = fits(rows.length, FULL) ? FULL : fits(Math.max(1, published), SHORT) ? SHORT : BARE;
  const count = largestFitting(rows.length, (each) => fits(each, detail));
  const quotations = rows
    .slice(0, count)
    .flatMap(({ area: { owner }, name, purpose }) => [
      ...(owner ? [{ text: name, file: owner.manifest }] : []),
      ...(purpose && detail.purpose > 0 ? [purpose] : []),
    ]);
  const folders = rows.slice(0, count).map(({ area }) => area.folder);
  return { text: count > 0 ? render(list, count, detail, style) : "", folders, quotations };
}

function render(
  { rows, count, sideLine }: PackageList,
  shown: number,
  detail: Detail,
  style: TableStyle,
): string {
  const lines = rows
    .slice(0, shown)
    .sort(
      ({ area: a }, { area: b }) =>
        compareText(a.owner?.folder ?? "", b.owner?.folder ?? "") || compareText(a.folder, b.folder),
    )
    .map((row) => lineOf(row, detail, style));
  const rest = count > shown ? `… ${formatNumber(count - shown)} more\n` : "";
  return HEADER + lines.join("") + rest + sideLine;
}

function lineOf({ area, name, uses, purpose }: Row, detail: Detail, style: TableStyle): string {
  const { clean } = style;
  const { folder, owner, isPackage } = area;
  const entry = isPackage ? owner?.entries[0]?.slice(folder === "" ? 0 : folder.length + 1) : undefined;
  const cells = [
    shorten(clean(name), MAX_NAME_LENGTH) + (isPackage && owner?.isPrivate ? " (private)" : ""),
    `${relativePath(style, folder) || "."}/`,
    entry,
    detail.uses > 0 && clean(listSome(uses, detail.uses)),
    purpose && shorten(firstSentence(clean(purpose.text)), detail.purpose),
  ];
  const used = cells.slice(0, cells.findLastIndex(Boolean) + 1);
  return `${used
    .map((cell) =>
      escapeControls(cell || "-")
        .toWellFormed()
        .replaceAll("|", "/"),
    )
    .join(" | ")}\n`;
}
