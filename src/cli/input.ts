import { createReadStream } from "node:fs";
import { codeOf, isMissingFile, RepobriefError } from "../core/errors.js";
import { decodeText } from "../text/decode.js";
import type { Streams } from "./terminal.js";

const MAX_INPUT_BYTES = 32 * 1024 * 1024;
/** An export of issues can be large. */
const MAX_FILE_BYTES = 128 * 1024 * 1024;

/** Makes the error for an input that cannot be used. */
type Refuse = (cause: string) => RepobriefError;

function ofStdin(flag: string): Refuse {
  return (cause) =>
    new RepobriefError(
      "invalid_request",
      `${flag} reads standard input, which ${cause}.`,
      "Pipe text into the command.",
    );
}

async function readAll(input: Streams["stdin"], refuse: Refuse, maxBytes = MAX_INPUT_BYTES): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const piece of input) {
    length += piece.length;
    if (length > maxBytes) throw refuse(`has more than ${maxBytes / 2 ** 20} MB`);
    pieces.push(Buffer.from(piece));
  }
  return Buffer.concat(pieces);
}

async function readText(input: Streams["stdin"], refuse: Refuse, maxBytes?: number): Promise<string> {
  const text = decodeText(await readAll(input, refuse, maxBytes))?.text;
  if (!text?.trim()) throw refuse(text === undefined ? "is not text" : "is empty");
  return text;
}

export function readTask(stdin: Streams["stdin"], flag = "--task -"): Promise<string> {
  return readText(stdin, ofStdin(flag));
}

/** A file that the user named or, for `-`, standard input. */
export async function readInput(file: string, stdin: Streams["stdin"], flag: string): Promise<string> {
  if (file === "-") return readText(stdin, ofStdin(flag), MAX_FILE_BYTES);
  const refuse: Refuse = (cause) =>
    new RepobriefError("path_not_found", `${file} ${cause}.`, "Name a text file.");
  return readText(createReadStream(file), refuse, MAX_FILE_BYTES).catch((error: unknown) => {
    if (error instanceof RepobriefError) throw error;
    throw refuse(isMissingFile(error) ? "does not exist" : `cannot be read (${codeOf(error)})`);
  });
}

/** One path a line, or divided by NUL as `find -print0` and `git ls-files -z` write them. */
export async function readPaths(stdin: Streams["stdin"]): Promise<string[]> {
  const bytes = await readAll(stdin, ofStdin("--stdin"));
  const isDivided = bytes.at(-1) === 0 && bytes[0] !== 0xff && bytes.at(-2) !== 10;
  const text = isDivided ? undefined : decodeText(bytes)?.text;
  const all =
    text === undefined ? bytes.toString().split("\0") : text.split("\n").map((line) => unquote(line.trim()));
  const paths = all.filter((path) => path !== "");
  // No paths would mean the whole workspace, which a search that found nothing did not ask for.
  if (paths.length === 0) throw ofStdin("--stdin")("has no paths");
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
