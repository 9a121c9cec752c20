/**
 * The commands that the resident process may run in full. The others read files or start programs of the user's
 * choosing, or write outside the home. Those run in the user's own process, and send over only their service calls.
 */
const PORTABLE = /^(search|pack|review|grep|tree|map|refs|show|trace|changes|selections|index|status|clear)$/;

/** Finds the command's name without loading the parser. Returns undefined unless the line has a common form. */
export function commandNameIn(args: readonly string[]): string | undefined {
  let at = 0;
  while (/^(-C|--directory|-q|--quiet|--json)$/.test(args[at] ?? ""))
    at += args[at] === "-C" || args[at] === "--directory" ? 2 : 1;
  const isPlain = /^[a-z]+$/.test(args[at] ?? "") && !args.includes("--help") && !args.includes("-h");
  return isPlain ? args[at] : undefined;
}

export function isPortable(name: string | undefined): boolean {
  return PORTABLE.test(name ?? "");
}
