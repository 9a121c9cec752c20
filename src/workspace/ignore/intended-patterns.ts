import { isAbsolute, posix } from "node:path";
import { resolveLinks } from "../../config/real-path.js";
import { toWorkspacePath } from "../../core/paths.js";
import { alternativesOf } from "../../text/path-pattern.js";
import type { Intention } from "../../text/rule-list.js";

/** Matches a list bullet, or a comment after the pattern. */
const DECORATION = /^[-*]\s+|\s+(#|\/\/).*/g;
const QUOTED = /^(["'`])(.*)\1$|^[“‘](.*)[”’]$/;
/**
 * Matches the start of a path from a drive or a home folder, up to the first name that could be a checkout.
 */
const ABOVE_CHECKOUT = /^([a-z]:|~|\$HOME|\/(home|Users)\/[^/]+)\/[^/]+(?=\/[^/])/i;
const ONLY_WILDCARDS = /^[*/]*$/;

/**
 * Guesses what a line of the `.aiignore` in `folder` means, where gitignore syntax would read it differently.
 * A wrong guess only hides a file while a missed guess leaks a file, so every plausible pattern is returned.
 */
export function intendedPatterns(line: string, folder: string): Intention {
  const text = line.trim().replace(DECORATION, "");
  const intention: Intention = { patterns: [] };
  if (/^[#!]/.test(text)) return intention;
  for (const item of new Set([text, ...text.split(/[,;](?:\s+|$)/)])) {
    const path = item.replace(QUOTED, "$2$3").replaceAll("\\", "/");
    const { patterns, mistake } = withinFolder(path, folder);
    // Brackets are often part of a name, as in `app/[id]/`.
    const literal = patterns.map((pattern) => pattern.replaceAll("[", "\\["));
    intention.patterns.push(...[...patterns, ...literal].flatMap(alternativesOf));
    intention.mistake ??= mistake;
  }
  return intention;
}

function withinFolder(written: string, folder: string): Intention {
  if (written === "") return { patterns: [] };
  const path = posix.normalize(written);
  const end = path.endsWith("/") ? "/" : "";
  if (path === "./") return { patterns: ["*"] };
  if (path.startsWith("../")) {
    const inside = toWorkspacePath(folder, posix.join(folder, path));
    return inside
      ? { patterns: [`/${inside}${end}`] }
      : { patterns: [], mistake: "it leads out of its folder" };
  }
  const plain = written.startsWith("./") ? `/${path}` : path;
  const inside = isAbsolute(path) ? toWorkspacePath(folder, resolveLinks(path)) : undefined;
  // For a checkout at `/app`, the line `/app/*` means the checkout's own subfolder `app`.
  if (inside !== undefined)
    return { patterns: ONLY_WILDCARDS.test(inside) ? [plain] : [plain, `/${inside}${end}`] };
  const above = ABOVE_CHECKOUT.exec(path)?.[0];
  if (above === undefined) return { patterns: [plain] };
  // The checkout's original location is unknown, so every suffix of the path becomes a pattern.
  const endings = [...path.matchAll(/\//g)].flatMap(({ index }) =>
    index < above.length ? [] : path.slice(index),
  );
  return {
    patterns: [plain, ...endings.filter((ending) => !ONLY_WILDCARDS.test(ending))],
    mistake: "it is a path outside this folder, so whatever has one of its endings is hidden",
  };
}
