import { isUtf8 } from "node:buffer";
import { createReadStream, existsSync } from "node:fs";
import { resolve } from "node:path";
import { codeOf, isMissingFile, RepobriefError } from "../core/errors.js";
import { decodeText } from "../text/decode.js";
import { inputWarnings } from "../text/encodings.js";
import type { Invocation } from "./command.js";
import type { Streams } from "./terminal.js";

const MAX_INPUT_BYTES = 32 * 1024 * 1024;
/** The limit for files is higher, because an export of issues can be large. */
const MAX_FILE_BYTES = 128 * 1024 * 1024;

const STDIN = "standard input";

type Reader = Pick<Invocation, "streams" | "terminal">;

/** Makes the error for an input that cannot be used. */
type Refuse = (cause: string) => RepobriefError;

function stdinRefusal(flag: string): Refuse {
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

/** Returns undefined for binary data. */
function decode(bytes: Buffer, name: string, { terminal }: Reader): string | undefined {
  const decoded = decodeText(bytes);
  for (const warning of decoded ? inputWarnings(name, decoded.encoding) : []) terminal.warning(warning);
  return decoded?.text;
}

function nonEmpty(text: string | undefined, refuse: Refuse): string {
  if (!text?.trim()) throw refuse(text === undefined ? "is not text" : "is empty");
  return text;
}

export async function readTask(invocation: Reader, flag = "--task -", maxBytes?: number): Promise<string> {
  const refuse = stdinRefusal(flag);
  return nonEmpty(
    decode(await readAll(invocation.streams.stdin, refuse, maxBytes), STDIN, invocation),
    refuse,
  );
}

/** Reads a file that the user named, or standard input for `-`. */
export async function readInput(file: string, invocation: Reader, flag: string): Promise<string> {
  if (file === "-") return readTask(invocation, flag, MAX_FILE_BYTES);
  const refuse: Refuse = (cause) =>
    new RepobriefError("path_not_found", `${file} ${cause}.`, "Name a text file.");
  const bytes = await readAll(createReadStream(file), refuse, MAX_FILE_BYTES).catch((error: unknown) => {
    if (error instanceof RepobriefError) throw error;
    throw refuse(isMissingFile(error) ? "does not exist" : `cannot be read (${codeOf(error)})`);
  });
  return nonEmpty(decode(bytes, file, invocation), refuse);
}

/**
 * Reads paths from standard input: one per line with optional comments, or separated by NUL as `find -print0` writes
 * them.
 */
export async function readPaths(invocation: Invocation): Promise<string[]> {
  const bytes = await readAll(invocation.streams.stdin, stdinRefusal("--stdin"));
  const isDivided = isUtf8(bytes) && bytes.includes(0) && !bytes.includes("\n");
  const text = isDivided ? undefined : decode(bytes, STDIN, invocation);
  const folder = invocation.call.cwd ?? invocation.workspace;
  const all =
    text === undefined
      ? bytes.toString().split("\0")
      : text.split("\n").map((line) => unquote(withoutComment(line.trim(), folder)));
  const paths = all.filter((path) => path !== "");
  // An empty list would mean the whole workspace, which is not what a search that found nothing asked for.
  if (paths.length === 0) throw stdinRefusal("--stdin")("has no paths");
  return paths;
}

/** Removes a comment, which must start the line or follow a space, so that `a.ts#Symbol` stays whole. */
function withoutComment(line: string, folder: string): string {
  const start = line.search(/^#|^\/\/\s|\s(#|\/\/)(\s|$)/);
  // A name such as an editor's `#notes.md#` is kept if the file exists.
  return start < 0 || existsSync(resolve(folder, unquote(line))) ? line : line.slice(0, start).trimEnd();
}

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Decodes a path that git has quoted, with its unusual bytes in octal. */
function unquote(line: string): string {
  if (!/^".+"$/.test(line)) return line;
  const bytes = Buffer.from(line.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}
