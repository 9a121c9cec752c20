export interface AttributeLine {
  /** The pattern is empty for a comment or a blank line. */
  pattern: string;
  /** Such as `text`, `-diff` and `filter=lfs`. */
  settings: string[];
}

const LINE = /^(?:"((?:[^"\\]|\\.)+)"|([^\s#!]\S*))\s(.*)/;

/** One entry for each line of a `.gitattributes` file. */
export function attributeLines(text: string): AttributeLine[] {
  return text.split("\n").map((line) => {
    const [, quoted, bare = "", rest = ""] = LINE.exec(line.trim()) ?? [];
    return { pattern: quoted ? unquote(quoted) : bare, settings: rest.split(/\s+/) };
  });
}

/** Git quotes as C does, with a name's bytes beyond ASCII in octal. */
function unquote(text: string): string {
  return text.replace(/((?:\\[0-3][0-7]{2})+)|\\(.)/g, (_, octal: string | undefined, character: string) => {
    const bytes = octal?.split("\\").slice(1);
    return bytes ? `${Buffer.from(bytes.map((byte) => Number.parseInt(byte, 8)))}` : character;
  });
}
