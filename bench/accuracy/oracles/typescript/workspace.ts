import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import ts from "typescript";

const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies"] as const;

type Manifest = { name?: string } & { [Field in (typeof DEPENDENCY_FIELDS)[number]]?: object };

const manifests = execFileSync("git", ["ls-files", "-z", ":(glob)**/package.json"], { encoding: "utf8" })
  .split("\0")
  .filter(Boolean)
  .map((path) => {
    const manifest: Manifest = JSON.parse(readFileSync(path, "utf8"));
    const dependencies = new Set(DEPENDENCY_FIELDS.flatMap((field) => Object.keys(manifest[field] ?? {})));
    return { folder: resolve(dirname(path)), name: manifest.name, dependencies };
  });

const folders = new Map(manifests.map(({ name, folder }) => [name, folder]));

/** Links the repository's packages into `node_modules`, as a package manager would. */
export function linkPackages(): void {
  for (const [name, folder] of folders) {
    if (name === undefined) continue;
    const link = join("node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(folder, link, "junction");
  }
}

function packageOf(source: string): string {
  return source.split("/", source.startsWith("@") ? 2 : 1).join("/");
}

/** Whether an import names a module of Node, or a declared dependency that is not in the repository. */
export function isExternal(source: string, file: string): boolean {
  const name = packageOf(source);
  const isDeclared = manifests.some(
    ({ folder, dependencies }) =>
      file.startsWith(`${folder}/`) && (dependencies.has(name) || dependencies.has(`@types/${name}`)),
  );
  return isBuiltin(source) || (isDeclared && !folders.has(name));
}

/** Nothing is built, so `dist/x.d.ts` stands for `src/x.ts`. */
function sourceOf(path: string): string {
  const stem = path.replace(/\/dist\/(.*)\.d\.[cm]?ts$/, "/src/$1");
  return (stem !== path && [`${stem}.ts`, `${stem}.tsx`].find((each) => existsSync(each))) || path;
}

const host: ts.ModuleResolutionHost = {
  fileExists: (path) => ts.sys.fileExists(sourceOf(path)),
  readFile: ts.sys.readFile,
  realpath: (path) => realpathSync(sourceOf(path)),
};

export function resolveImport(
  literal: ts.StringLiteralLike,
  file: ts.SourceFile,
  options: ts.CompilerOptions,
  cache: ts.ModuleResolutionCache,
): ts.ResolvedModuleFull | undefined {
  const mode = ts.getModeForUsageLocation(file, literal, options);
  const [source, from] = [literal.text, file.fileName];
  let found = ts.resolveModuleName(source, from, options, host, cache, undefined, mode).resolvedModule;
  if (!found && folders.has(packageOf(source))) {
    // This project sees only what the package's build writes. The root's conditions lead to its sources.
    const { customConditions } = configIn(process.cwd())?.options ?? {};
    const bundler = { moduleResolution: ts.ModuleResolutionKind.Bundler, customConditions };
    found = ts.resolveModuleName(source, from, bundler, host).resolvedModule;
  }
  if (!found) return undefined;
  const resolvedFileName = realpathSync(sourceOf(found.resolvedFileName));
  return { ...found, resolvedFileName, isExternalLibraryImport: false };
}

const configs = new Map<string, ts.ParsedCommandLine | undefined>();

function configIn(folder: string): ts.ParsedCommandLine | undefined {
  const path = join(folder, "tsconfig.json");
  if (!configs.has(path) && existsSync(path)) {
    const { config } = ts.readConfigFile(path, ts.sys.readFile);
    configs.set(path, ts.parseJsonConfigFileContent(config, ts.sys, folder, undefined, path));
  }
  return configs.get(path);
}

/** The nearest tsconfig.json that includes the file, as in an editor, or else the nearest of all. */
export function configOf(file: string): ts.ParsedCommandLine | undefined {
  const above: ts.ParsedCommandLine[] = [];
  for (let folder = dirname(file); folder.startsWith(process.cwd()); folder = dirname(folder)) {
    const config = configIn(folder);
    if (config) above.push(config);
  }
  return above.find(({ fileNames }) => fileNames.includes(file)) ?? above[0];
}
