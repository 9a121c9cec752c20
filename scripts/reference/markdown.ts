export function code(text: string): string {
  return `\`${text}\``;
}

export function codeList(names: readonly string[]): string {
  return names.map(code).join(", ");
}

/** Makes a sentence of a help text, and keeps Markdown from reading its `*` and `<` as markup. */
export function sentence(text: string): string {
  const escaped = text.replace(/`[^`]*`|[*<]/g, (match) => (match.length > 1 ? match : `\\${match}`));
  // `keep (default)` and `xml (default)` start with a value, whose case must stay.
  const isValue = /^\w+ \(default\)/.test(text);
  const capitalised = isValue ? escaped : escaped.charAt(0).toUpperCase() + escaped.slice(1);
  return capitalised.replace(/\.?$/, ".");
}

/** The last column is not padded, so that a new description changes only its own line. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = header.map((_, at) =>
    at === header.length - 1 ? 3 : Math.max(...cells.map((row) => row[at]?.length ?? 0)),
  );
  const line = (row: readonly string[]): string =>
    `| ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" | ")} |`;
  const [head = [], ...body] = cells;
  return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}

/** A table row whose first cell names a flag or a field. */
export type Row = readonly [name: string, ...rest: string[]];

/** A row that this many sections have alike is described once, and only named in each of them. */
const MIN_SECTIONS_TO_SHARE = 3;

/** The rows that several sections have in common. */
export class SharedRows {
  readonly rows: Row[];

  constructor(sections: readonly (readonly Row[])[]) {
    const counts = new Map<string, { row: Row; count: number }>();
    for (const row of sections.flat())
      counts.set(row.join(), { row, count: (counts.get(row.join())?.count ?? 0) + 1 });
    this.rows = [...counts.values()]
      .filter(({ count }) => count >= MIN_SECTIONS_TO_SHARE)
      .map(({ row }) => row)
      .sort(([a], [b]) => a.replace(/^`(-\w, )?/, "").localeCompare(b.replace(/^`(-\w, )?/, ""), "en"));
  }

  /** A table of the section's own rows, and a line that names its shared ones after `label`. */
  describe(header: readonly string[], rows: readonly Row[], label: string): string[] {
    const isShared = (row: Row): boolean => this.rows.some((each) => each.join() === row.join());
    const own = rows.filter((row) => !isShared(row));
    const names = rows.filter(isShared).map(([name]) => name.replace(/-\w, | <.*>/g, ""));
    return [
      ...(own.length > 0 ? [table(header, own)] : []),
      ...(names.length > 0 ? [`${label}: ${names.join(", ")}.`] : []),
    ];
  }
}
