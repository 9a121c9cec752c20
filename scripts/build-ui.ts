import { build } from "vite";
import { packageFile } from "../src/core/package-files.js";

/** Builds the web page as self-contained static files. */
export async function buildUi(): Promise<void> {
  await build({
    configFile: false,
    root: packageFile("ui"),
    // Relative URLs let the page work below a host's own path.
    base: "./",
    logLevel: "warn",
    // The page is a production build, whatever NODE_ENV says.
    define: { "process.env.NODE_ENV": '"production"' },
    oxc: { jsx: { runtime: "automatic", development: false } },
    build: {
      outDir: packageFile("dist/ui"),
      emptyOutDir: true,
      // These are the first versions with `light-dark()`.
      target: ["chrome123", "firefox127", "safari17.5"],
      // The page's content security policy allows no inline script and no data URL.
      assetsInlineLimit: 0,
      modulePreload: false,
      license: { fileName: "LICENSE" },
      // The page is served locally, so its size matters little.
      chunkSizeWarningLimit: 1000,
      reportCompressedSize: false,
      // React libraries mark modules with "use client", which means nothing without server rendering.
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  });
}
