import { FILE_MAP_LEGEND } from "../../text/pack-mark.js";

/** Source lines, or signatures, from one file. */
export interface Block {
  path: string;
  language: string;
  /** Such as `10-80`. Absent for a whole file, and for signatures. */
  lines?: string;
  /** The symbol that the first line lies inside. */
  within?: string;
  body: string;
}

/** What a pack shows. An empty part is left out. */
export interface Prompt {
  fileMap: string;
  /** In an overview: what the repository says of itself, and the table of its packages. */
  about: readonly Block[];
  packages: string;
  codeMap: readonly Block[];
  files: readonly Block[];
  omitted: string;
  /** What a phase found out. */
  plan?: string;
  task: string;
}

export interface Format {
  render(prompt: Prompt): string;
  /** One block by itself, for estimating its cost. */
  block(block: Block): string;
  /** Whether rendering has to replace characters of this text. */
  alters?(text: string): boolean;
}

/** What a reader needs to be told about each part. */
export const NOTES = {
  fileMap: FILE_MAP_LEGEND,
  codeMap: "signatures only, by line number",
  omitted: "not shown; ask for these by path",
  plan: "estimated from the code and its history",
} as const;

export function endLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

/** What follows a block's path in a heading. */
export function describeSlice({ lines, within }: Block, quote: (name: string) => string): string {
  return lines === undefined ? "" : ` (lines ${lines}${within === undefined ? "" : `, in ${quote(within)}`})`;
}
