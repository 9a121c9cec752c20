import { resolve } from "node:path";
import { targetInside } from "../config/real-path.js";
import type { Steps } from "../core/steps.js";
import type { StatedEncodings } from "../text/encodings.js";
import { Rules } from "../workspace/ignore/rules.js";
import { refusalOf } from "./project.js";
import { type FileText, readStart } from "./read-file.js";

/** People keep their notes out of git, so git's rules do not hold for a file that they hand over. The others do. */
export function* readNamedFile(
  { root, options }: Rules,
  named: string,
  encodings: StatedEncodings = {},
): Steps<FileText> {
  const path = targetInside(root, named);
  const note =
    path === undefined
      ? undefined
      : yield* refusalOf(new Rules(root, { ...options, useGitignore: false }), path);
  if (note) return { content: "", note, isCut: false };
  return readStart(resolve(root, named), { stated: path === undefined ? undefined : { path, encodings } });
}
