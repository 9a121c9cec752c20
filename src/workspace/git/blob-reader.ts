import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { RepobriefError } from "../../core/errors.js";
import { cannotStartGit, gitFailure, spawnGit } from "./run-git.js";

interface Request {
  resolve(bytes: Buffer): void;
  reject(error: Error): void;
}

const NEWLINE = 10;

/** Reads blobs, unfiltered and without a checkout, through one `git cat-file` process. */
export class BlobReader {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #requests: Request[] = [];
  #pieces: Buffer[] = [];
  #length = 0;
  /** The size of the blob that is being received, once its header has been read. */
  #size: number | undefined;
  #failure: Error | undefined;

  constructor(folder: string) {
    let stderr = "";
    this.#child = spawnGit(folder, ["cat-file", "--batch"]);
    this.#child.stdout.on("data", (data: Buffer) => this.#receive(data));
    this.#child.stderr.on("data", (data: Buffer) => {
      stderr += data.toString();
    });
    this.#child.stdin.on("error", (error) => this.#fail(gitFailure("cat-file", stderr || error.message)));
    this.#child.on("error", (error) => this.#fail(cannotStartGit(error)));
    this.#child.on("close", () => this.#fail(gitFailure("cat-file", stderr)));
  }

  read(objectId: string): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#requests.push({ resolve, reject });
      this.#child.stdin.write(`${objectId}\n`);
    });
  }

  close(): void {
    this.#child.stdin.end();
  }

  /** Each answer is `ID TYPE SIZE`, a newline, the bytes and a newline, or else one line with an error. */
  #receive(data: Buffer): void {
    this.#pieces.push(data);
    this.#length += data.length;
    if (this.#size !== undefined && this.#length <= this.#size) return;
    let rest = Buffer.concat(this.#pieces);
    for (;;) {
      const end = this.#size ?? rest.indexOf(NEWLINE);
      if (end < 0 || end >= rest.length) break;
      const part = rest.subarray(0, end);
      rest = rest.subarray(end + 1);
      if (this.#size === undefined) this.#readHeader(part.toString());
      else {
        this.#size = undefined;
        this.#requests.shift()?.resolve(part);
      }
    }
    this.#pieces = [rest];
    this.#length = rest.length;
  }

  #readHeader(header: string): void {
    const size = /^[0-9a-f]+ \w+ (\d+)$/.exec(header)?.[1];
    if (size === undefined) this.#requests.shift()?.reject(gitFailure("cat-file", header));
    else this.#size = Number(size);
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    for (const request of this.#requests.splice(0)) request.reject(this.#failure);
  }
}

/** Reads a file from git's index. Returns undefined if the index lacks it or git fails. */
export async function readStaged(folder: string, path: string): Promise<Buffer | undefined> {
  if (/[\r\n]/.test(path)) return undefined;
  const reader = new BlobReader(folder);
  try {
    return await reader.read(`:0:./${path}`);
  } catch (error) {
    if (error instanceof RepobriefError) return undefined;
    throw error;
  } finally {
    reader.close();
  }
}
