import { resolve } from "node:path";
import { targetInside } from "../config/real-path.js";
import type { Steps } from "../core/steps.js";
import { Rules } from "../workspace/ignore/rules.js";
import { refusalOf } from "./project.js";
import { type FileText, readStart } from "./read-file.js";

/** People keep their notes out of git, so git's rules do not hold for a file that they hand over. The others do. */
export function* readNamedFile({ root, options }: Rules, named: string): Steps<FileText> {
  const path = targetInside(root, named);
  const note =
    path === undefined
      ? undefined
      : yield* refusalOf(new Rules(root, { ...options, useGitignore: false }), path);
  return note ? { content: "", note, isCut: false } : readStart(resolve(root, named));
}
