import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defaultHome } from "../config/places.js";
import { unlessSystemError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { currentBuild } from "../daemon/setup.js";

export interface Bundle {
  exports: typeof import("./bundle.js");
  /** Whether the compiled code came from the cache. */
  isCached: boolean;
  /** Saves the code that has been compiled so far, unless it came from the cache. */
  saveCode(): void;
}

const CHECKSUM_BYTES = 4;

/**
 * Loads the bundle with V8's cached compiled code, which saves most of the loading time. Each `purpose` runs different
 * functions, and so has its own cache file in the home. Without a purpose, no cache is used.
 */
export function loadBundle(purpose: string | undefined): Bundle {
  const filename = packageFile("dist/bundle/command.cjs");
  const cacheFile = purpose && join(defaultHome(), "code", `${purpose}.bin`);
  // V8 identifies a source only by its length, and cannot tell apart Node releases that patch the same V8.
  const build = `${currentBuild()} ${process.version} ${process.arch}`;
  const cachedData = cacheFile ? readCode(cacheFile, build) : undefined;
  const { Script } = process.getBuiltinModule("node:vm");
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const module = { exports: {} as Bundle["exports"] };
  const require = process.getBuiltinModule("node:module").createRequire(filename);
  // A script from the cache cannot `import()` by itself.
  script.runInThisContext()(
    module,
    require,
    filename,
    dirname(filename),
    (specifier: string) => import(specifier),
  );
  const isCached = cachedData !== undefined && !script.cachedDataRejected;
  return {
    exports: module.exports,
    isCached,
    saveCode(): void {
      if (cacheFile && !isCached && existsSync(defaultHome()))
        writeCode(cacheFile, build, () => script.createCachedData());
    },
  };
}

/** V8 would run damaged code, so the checksum covers the code as well as the build. */
function checksumOf(code: Buffer, build: string): number {
  const { crc32 } = process.getBuiltinModule("node:zlib");
  return crc32(code, crc32(build));
}

function readCode(file: string, build: string): Buffer | undefined {
  // If others can write to the home, their code must not run as this user.
  const isOwn = (): boolean => statSync(file).uid === (process.geteuid?.() ?? 0);
  const bytes = unlessSystemError(() => (isOwn() ? readFileSync(file) : undefined));
  if (!bytes || bytes.length <= CHECKSUM_BYTES) return undefined;
  const code = bytes.subarray(0, -CHECKSUM_BYTES);
  return bytes.readUInt32LE(code.length) === checksumOf(code, build) ? code : undefined;
}

/** Failures are ignored, because a full or read-only home only makes each start slower. */
function writeCode(file: string, build: string, compile: () => Buffer): void {
  const draft = `${file}.${process.pid}`;
  unlessSystemError(() => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, "", { mode: 0o600, flag: "wx" });
    const [code, checksum] = [compile(), Buffer.alloc(CHECKSUM_BYTES)];
    checksum.writeUInt32LE(checksumOf(code, build));
    writeFileSync(draft, Buffer.concat([code, checksum]));
    renameSync(draft, file);
  });
  unlessSystemError(() => rmSync(draft, { force: true }));
}
