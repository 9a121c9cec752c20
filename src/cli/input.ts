import { RepobriefError } from "../core/errors.js";
import { decodeText } from "../text/decode.js";
import type { Streams } from "./terminal.js";

const MAX_INPUT_BYTES = 32 * 1024 * 1024;

function unusable(flag: string, cause: string): RepobriefError {
  return new RepobriefError(
    "invalid_request",
    `${flag} reads standard input, which ${cause}.`,
    "Pipe text into the command.",
  );
}

async function readAll(stdin: Streams["stdin"], flag: string): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const piece of stdin) {
    length += piece.length;
    if (length > MAX_INPUT_BYTES) throw unusable(flag, "has more than 32 MB");
    pieces.push(Buffer.from(piece));
  }
  return Buffer.concat(pieces);
}

export async function readTask(stdin: Streams["stdin"], flag = "--task -"): Promise<string> {
  const text = decodeText(await readAll(stdin, flag))?.text;
  if (!text?.trim()) throw unusable(flag, text === undefined ? "is not text" : "is empty");
  return text;
}

/** One path a line, or divided by NUL as `find -print0` and `git ls-files -z` write them. */
export async function readPaths(stdin: Streams["stdin"]): Promise<string[]> {
  const bytes = await readAll(stdin, "--stdin");
  const isDivided = bytes.at(-1) === 0 && bytes[0] !== 0xff && bytes.at(-2) !== 10;
  const text = isDivided ? undefined : decodeText(bytes)?.text;
  const all =
    text === undefined ? bytes.toString().split("\0") : text.split("\n").map((line) => unquote(line.trim()));
  const paths = all.filter((path) => path !== "");
  // No paths would mean the whole workspace, which a search that found nothing did not ask for.
  if (paths.length === 0) throw unusable("--stdin", "has no paths");
  return paths;
}

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Git writes an unusual path in quotes, with its bytes in octal. */
function unquote(line: string): string {
  if (!/^".+"$/.test(line)) return line;
  const bytes = Buffer.from(line.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}
