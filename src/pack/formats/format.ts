import { noticeFor } from "../../secrets/marker.js";
import { FILE_MAP_LEGEND } from "../../text/saved-pack.js";

/** Source lines, or signatures, from one file. */
export interface Block {
  path: string;
  language: string;
  /** A range such as `10-80`. It is absent for a whole file and for signatures. */
  lines?: string;
  /** The symbol that the first line lies inside. */
  within?: string;
  body: string;
}

/** A text that comes before the code, such as a diff. */
export interface Section {
  /** The section's name, in lower-case words. */
  name: string;
  /** A note for the reader, in our own words and never a user's. */
  note?: string;
  language?: string;
  body: string;
}

/** What a pack shows. An empty part is left out. */
export interface Prompt {
  sections: readonly Section[];
  /** Without a file map, a short marker identifies the text as a pack. */
  fileMap: string | undefined;
  /** In an overview: the repository's description of itself, and the table of its packages. */
  about: readonly Block[];
  packages: string;
  conventions: readonly Block[];
  codeMap: readonly Block[];
  files: readonly Block[];
  omitted: string;
  /** How far to trust the pack, and why each file is in it. */
  guide?: string;
  /** What a phase found out. */
  plan?: string;
  /** What the reader must know about how the text differs from the files. `renderPrompt` adds the redactions. */
  notice?: string;
  task: string;
}

export interface Format {
  render(prompt: Prompt): string;
  /** Renders one block alone, to estimate its cost. */
  block(block: Block): string;
  /** The part of a block's heading that names it, as `render` writes it. */
  label(block: Block): string;
  section(section: Section): string;
  /** Whether rendering has to replace characters of this text. */
  alters?(text: string): boolean;
}

/** What a reader needs to be told about each part. */
export const NOTES = {
  fileMap: FILE_MAP_LEGEND,
  conventions: "the project's own rules",
  codeMap: "signatures only, by line number",
  omitted: "not shown; ask for these by path",
  plan: "estimated from the code and its history",
} as const;

/** Renders a prompt, and adds a notice if the text contains a redacted value. */
export function renderPrompt(format: Format, prompt: Prompt): string {
  const text = format.render(prompt);
  const notice = noticeFor(text);
  return notice ? format.render({ ...prompt, notice: endLine(prompt.notice ?? "") + notice }) : text;
}

export function endLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

/** What follows a block's path in a heading. */
export function describeSlice({ lines, within }: Block, quote: (name: string) => string): string {
  return lines === undefined ? "" : ` (lines ${lines}${within === undefined ? "" : `, in ${quote(within)}`})`;
}

export function headingOf({ name, note }: Section): string {
  return `${name.charAt(0).toUpperCase()}${name.slice(1)}${note ? ` (${note})` : ""}`;
}
