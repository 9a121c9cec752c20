import { readdirSync, readFileSync } from "node:fs";
import { packageFile } from "../../src/core/package-files.js";

/** The Markdown files of the package's root and of docs/. */
export const PAGES = ["", "docs/"].flatMap((folder) =>
  readdirSync(packageFile(folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => folder + name),
);

export const textOf = (page: string) => readFileSync(packageFile(page), "utf8");
