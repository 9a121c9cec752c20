import { baseName, folderOf, stemOf } from "../../core/paths.js";

// Web tools find some files by convention. Each such file has a lookup name, so that one dependency key covers the search.

/**
 * The lookup name of every config that can declare aliases. The slash keeps it distinct from any file name.
 */
export const BUNDLER_CONFIGS = "/bundler config";

const TOOLS =
  "vite|vitest|webpack|rspack|rsbuild|rollup|rolldown|babel|jest|svelte|vue|nuxt|next|astro|craco|quasar";
const CONFIG_NAME = new RegExp(
  String.raw`^(?:(?:electron\.)?(?:${TOOLS})\.(?:[\w-]+\.)*conf(?:ig)?(?:\.[\w-]+)*|webpack(?:\.[\w-]+)+)\.(?:[cm]?[jt]s|json)$|^\.babelrc(?:\.c?js|\.json)?$`,
);

/** React Native picks `Picker.ios.tsx` for `./Picker`. */
const PLATFORM = /\.(?:native|ios|android|web)\.[jt]sx?$/;

export function isBundlerConfig(path: string): boolean {
  return CONFIG_NAME.test(baseName(path));
}

/** Returns a file's extra lookup names. */
export function webNamesOf(path: string): string[] {
  if (path.endsWith(".vue"))
    return /(?:^|\/)components\//.test(path) ? [componentKey(componentStem(path))] : [];
  const platform = PLATFORM.exec(path);
  if (platform) return [platformKey(path.slice(0, platform.index))];
  return isBundlerConfig(path) ? [BUNDLER_CONFIGS] : [];
}

/** Returns the lookup name of the platform-specific files for a path without its extension. */
export function platformKey(stem: string): string {
  return `/platform ${stem}`;
}

/**
 * A tag can start with its component's folders, so only its last word is certain to be in the file's name.
 */
export function componentKey(name: string): string {
  return `/component ${wordsOf(name).at(-1) ?? ""}`;
}

export function componentStem(path: string): string {
  return stemOf(path) === "index" ? baseName(folderOf(path)) : stemOf(path);
}

/** The words of `PriceTag` or `price-tag`, in lower case. */
export function wordsOf(name: string): string[] {
  return name
    .split(/[-_./]|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .flatMap((word) => word.toLowerCase() || []);
}
