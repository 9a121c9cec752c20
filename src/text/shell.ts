/** Quotes a text so that a POSIX shell expands nothing in it. */
export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** A line for a POSIX shell, with quotes only where a word needs them. */
export function shellLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@+:,./-][\w@%+=:,./-]*$/.test(word) ? word : shellQuoted(word))).join(" ");
}

/** Prefixes a command line with a `cd` to `folder`, which is relative to the current folder. */
export function cdLine(folder: string, line: string): string {
  if (folder === "" || folder === ".") return line;
  return `${shellLine(["cd", /^[-+@]/.test(folder) ? `./${folder}` : folder])} && ${line}`;
}
