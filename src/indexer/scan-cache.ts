import type { BlockWriter } from "../core/blocks.js";
import { messageOf } from "../core/errors.js";
import type { IndexFolder } from "../store/index-folder.js";
import { StorageError } from "../store/storage-error.js";
import type { ColumnCache } from "../workspace/column-cache.js";
import { codeVersion } from "./code-versions.js";

/** The fields that are not typed arrays, and for the others the `BlockFile` method that reads them. */
interface Header {
  fields: Record<string, unknown>;
  columns: Record<string, "bytes" | "int32" | "float64">;
}

interface Owner {
  readonly isInUse: boolean;
  readonly isUsable: boolean;
}

/** A write waits for a pause between requests, up to a limit. Later writes are further apart than the first. */
const DELAY = { firstMs: 1000, laterMs: 30_000, retryMs: 1000, retries: 10 };

/** The stat cache, git's answers and the commit listings, as block files that are written between requests. */
export class ScanCache implements ColumnCache {
  readonly #pending = new Map<string, () => object>();
  #timer: NodeJS.Timeout | undefined;
  #delayMs = DELAY.firstMs;
  #failure: string | undefined;

  constructor(
    private readonly folder: IndexFolder,
    private readonly owner: Owner,
  ) {}

  read<T extends object>(name: string): T | undefined {
    const pending = this.#pending.get(name);
    if (pending) return pending() as T;
    const file = this.folder.open(name, codeVersion("scan"));
    if (!file) return undefined;
    const { fields, columns } = file.json<Header>("header");
    for (const [field, type] of Object.entries(columns)) fields[field] = file[type](`column ${field}`);
    return fields as T;
  }

  write(name: string, make: () => object): void {
    this.#pending.set(name, make);
    if (!this.#timer) this.#schedule(this.#delayMs, DELAY.retries);
  }

  /** Writes all that is pending. A failure costs only time in a later process, so it is kept for `takeFailure`. */
  flush(): void {
    const writes = this.#pending.size > 0 && this.owner.isUsable ? [...this.#pending] : [];
    this.discard();
    this.#delayMs = DELAY.laterMs;
    try {
      for (const [name, make] of writes)
        this.folder.write(name, codeVersion("scan"), (writer) => writeFields(writer, make()));
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
      this.#failure = `The stat cache could not be saved: ${messageOf(error)}.`;
    }
  }

  discard(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#pending.clear();
  }

  takeFailure(): string | undefined {
    const failure = this.#failure;
    this.#failure = undefined;
    return failure;
  }

  #schedule(delayMs: number, retries: number): void {
    this.#timer = setTimeout(() => {
      if (this.owner.isInUse && retries > 0) this.#schedule(DELAY.retryMs, retries - 1);
      else this.flush();
    }, delayMs).unref();
  }
}

function writeFields(writer: BlockWriter, value: object): void {
  const header: Header = { fields: {}, columns: {} };
  for (const [field, data] of Object.entries(value)) {
    if (ArrayBuffer.isView(data)) {
      header.columns[field] =
        data instanceof Float64Array ? "float64" : data instanceof Int32Array ? "int32" : "bytes";
      writer.add(`column ${field}`, data);
    } else header.fields[field] = data;
  }
  writer.addJson("header", header);
}
