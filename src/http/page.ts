import { readdirSync, readFileSync } from "node:fs";
import { messageOf, RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { extensionOf } from "../core/paths.js";
import type { Route } from "./routes.js";

const FOLDER = "dist/ui";
const CONTENT_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};
/**
 * The page shows untrusted code. It may therefore run, load and contact only its own server's resources, and may never
 * turn a string into markup.
 */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

/**
 * Returns the routes of the page's files, by path. They are public, because they hold nothing from a workspace and a
 * browser must load them before it can sign in.
 */
export function pageRoutes(): [string, Route][] {
  const routeTo = (file: string): Route => {
    const body = readFileSync(packageFile(`${FOLDER}/${file}`));
    const headers = {
      "content-type": CONTENT_TYPES[extensionOf(file)] ?? "application/octet-stream",
      "content-security-policy": CONTENT_SECURITY_POLICY,
      "referrer-policy": "no-referrer",
      "cross-origin-opener-policy": "same-origin",
    };
    return { methods: ["GET", "HEAD"], isPublic: true, handle: () => new Response(body, { headers }) };
  };
  try {
    const assets = readdirSync(packageFile(`${FOLDER}/assets`)).map((name) => `assets/${name}`);
    return [
      ["/", routeTo("index.html")],
      ...assets.map((file): [string, Route] => [`/${file}`, routeTo(file)]),
    ];
  } catch (error) {
    throw new RepobriefError(
      "broken_install",
      `The web page cannot be read: ${messageOf(error)}.`,
      "Reinstall repobrief.",
    );
  }
}
