import { build } from "vite";
import { packageFile } from "../src/core/package-files.js";

/** The web page, as files that need nothing from elsewhere. */
export async function buildUi(): Promise<void> {
  await build({
    configFile: false,
    root: packageFile("ui"),
    // Relative, so that it also works below a host's path.
    base: "./",
    logLevel: "warn",
    // Whatever NODE_ENV the build is run with.
    define: { "process.env.NODE_ENV": '"production"' },
    oxc: { jsx: { runtime: "automatic", development: false } },
    build: {
      outDir: packageFile("dist/ui"),
      emptyOutDir: true,
      // The first with `light-dark()`.
      target: ["chrome123", "firefox127", "safari17.5"],
      // The page's policy allows no inline script and no data URL.
      assetsInlineLimit: 0,
      modulePreload: false,
      license: { fileName: "LICENSE" },
      // It is never fetched from further than this machine's own network.
      chunkSizeWarningLimit: 1000,
      reportCompressedSize: false,
      // React libraries mark modules for server rendering, which means nothing here.
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  });
}
