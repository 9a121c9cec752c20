export const CELL = "# %%";
/** This line precedes the first cell, unless the kernel is Python. */
export const KERNEL = "# kernel: ";

/** An image that was pasted into the text of a cell. */
const DATA_URL = /(data:[\w/+.-]{1,40};base64,)[A-Za-z\d+/=]{100}[A-Za-z\d+/=]*/g;

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/**
 * Renders a notebook's cells in the percent format. A damaged notebook yields no
 * text, as its outputs may be private.
 */
export function renderNotebook(json: string): { text: string; problem?: string } {
  let notebook: unknown;
  try {
    notebook = JSON.parse(json);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser's message is not used, because it would quote the file.
    return { text: "", problem: "not valid JSON, so its text is left out" };
  }
  // Up to version 3 of the format, cells stood in a worksheet.
  const cells = field(notebook, "cells") ?? field(notebook, "worksheets", "0", "cells");
  if (!Array.isArray(cells)) return { text: "", problem: "no list of cells, so its text is left out" };
  const language =
    field(notebook, "metadata", "language_info", "name") ??
    field(notebook, "metadata", "kernelspec", "language");
  const isOther = typeof language === "string" && /^(?!i?python)[\w#+ .-]{1,40}$/i.test(language);
  const header = isOther ? [`${KERNEL}${language}\n`] : [];
  return { text: header.concat(cells.flatMap(renderCell)).join("\n").toWellFormed() };
}

function renderCell(cell: unknown): string[] {
  const source = [field(cell, "source") ?? field(cell, "input")]
    .flat()
    .filter((part) => typeof part === "string")
    .join("")
    .replace(/\r\n?/g, "\n")
    .trimEnd();
  if (source === "") return [];
  const type = field(cell, "cell_type");
  if (type === "code") return [`${CELL}\n${source}\n`];
  const comments = source
    .replace(DATA_URL, "$1…")
    .split("\n")
    .map((line) => (line === "" ? "#" : `# ${line}`));
  return [`${CELL} [${type === "raw" ? "raw" : "markdown"}]\n${comments.join("\n")}\n`];
}

function field(value: unknown, ...path: string[]): unknown {
  return path.reduce(
    (outer, key) => (typeof outer === "object" && outer !== null ? Reflect.get(outer, key) : undefined),
    value,
  );
}
