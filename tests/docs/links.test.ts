import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { PAGES, textOf } from "./pages.js";

test("every link within the manual leads to a page, and to a heading on it", () => {
  const anchorsOf = (page: string) =>
    Array.from(
      textOf(page)
        .replace(/^```.*?^```/gms, "")
        .matchAll(/^#+ (.*)/gm),
      ([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
    );
  const links = PAGES.flatMap((page) =>
    Array.from(
      textOf(page)
        .replace(/^```.*?^```|`[^`\n]*`/gms, "")
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
      ([, file, anchor]) => ({
        page,
        target: file ? join(dirname(page), file) : page,
        anchor,
      }),
    ),
  );
  expect(links.length).toBeGreaterThan(100);
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(packageFile(target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});
