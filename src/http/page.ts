import { readdirSync, readFileSync } from "node:fs";
import { messageOf, RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { extensionOf } from "../core/paths.js";
import type { Route } from "./routes.js";

const FOLDER = "dist/ui";
const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};
/** The page shows code that nobody has vetted. Nothing may run, load or be sent but its own, and no text may become markup. */
const POLICY = [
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

/** By path. The files hold nothing of a workspace, and a browser has to load them before it can sign in. */
export function pageRoutes(): [string, Route][] {
  const routeTo = (file: string): Route => {
    const body = readFileSync(packageFile(`${FOLDER}/${file}`));
    const headers = {
      "content-type": TYPES[extensionOf(file)] ?? "application/octet-stream",
      "content-security-policy": POLICY,
      "referrer-policy": "no-referrer",
      "cross-origin-opener-policy": "same-origin",
    };
    return { methods: ["GET", "HEAD"], isOpen: true, answer: () => new Response(body, { headers }) };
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
