import { type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { Lines } from "../../text/lines.js";
import { printablePath } from "../../text/wording.js";
import type { Project } from "../project.js";

/** A manifest's fields. They are untrusted, so each is checked where it is used. */
export type Fields = Readonly<Record<string, unknown>>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Accepts a list, or a single value in place of a list. */
export function listOf(value: unknown): unknown[] {
  return value === undefined ? [] : [value].flat();
}

export function textsOf(value: unknown): string[] {
  return listOf(value).filter((each) => typeof each === "string");
}

/** Converts a manifest's Windows backslashes to forward slashes. */
export function slashed(path: string): string {
  return path.replaceAll("\\", "/");
}

export function brokenManifest(path: string, line: number, cause: string): string {
  return `${printablePath(path)}:${line} cannot be read in full (${cause}), so some imports may be unresolved.`;
}

/**
 * Parses a JSON or TOML file, which may have comments. A broken file yields what
 * could be read, and a warning.
 */
export function parseManifest(path: string, text: string, warn: (message: string) => void): Fields {
  const report = (line: number, cause: string): void => warn(brokenManifest(path, line, cause));
  try {
    if (path.endsWith(".toml")) return parseToml(text);
    const errors: ParseError[] = [];
    const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (first) report(new Lines(text).lineAt(first.offset), inWords(printParseErrorCode(first.error)));
    else if (value !== undefined && fieldsOf(value) !== value) report(1, "not an object");
    return fieldsOf(value);
  } catch (error) {
    // The rest of the message is dropped because it quotes the file.
    if (error instanceof TomlError) report(error.line, /: (.+)/.exec(error.message)?.[1] ?? "invalid TOML");
    else if (error instanceof RangeError) report(1, "nested too deeply");
    else throw error;
    return {};
  }
}

/** Converts `CommaExpected` to `comma expected`. */
function inWords(code: string): string {
  return code.replace(/\B(?=[A-Z])/g, " ").toLowerCase();
}

/** Returns undefined if there is no such file. */
export function manifestAt(project: Project, path: string): Fields | undefined {
  return project.memo(`manifest ${path}`, () =>
    project.has(path) ? parseManifest(path, project.texts([path])[0] ?? "", project.warn) : undefined,
  );
}

/** Reads every manifest of this name, and returns them by path. */
export function manifestsNamed(project: Project, name: string): Map<string, Fields> {
  return project.memo(`manifests ${name}`, () => {
    const paths = project.filesNamed(name);
    const texts = project.texts(paths);
    return new Map(paths.map((path, index) => [path, parseManifest(path, texts[index] ?? "", project.warn)]));
  });
}
