import { targetInside } from "../../config/real-path.js";
import { UnsavedTexts } from "../../workspace/unsaved.js";
import type { RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";

export interface EditorReply {
  workspace: string;
  /** Paths from the root. The file with the cursor ends in `:LINE`. */
  openFiles: string[];
  /** The files whose text now comes from the editor. */
  unsavedFiles: string[];
}

/** Replaces everything that the editor reported before. */
export async function setWorkingSet(
  context: RequestContext,
  request: Parsed<"workingSet">,
): Promise<EditorReply> {
  const { root, run, runtime } = context;
  const { openFiles = [], cursor, unsaved = [] } = request;
  const tree = await context.workingTree();
  const inside = (named: string): string[] => {
    const path = targetInside(root, named);
    // An editor may have any file open, so a path outside the workspace is only a warning.
    if (path === undefined) run.warn(`${named} is outside the workspace ${root}. It counts for nothing.`);
    return path === undefined ? [] : [path];
  };
  const texts = new Map(
    unsaved.flatMap(({ path, text }) => inside(path).map((each) => [each, text] as const)),
  );
  const drafts = UnsavedTexts.of(texts, tree, runtime.clock.now());
  const overlaid = await drafts.over(tree);
  for (const warning of overlaid.warnings) run.warn(warning);
  const focused = cursor ? inside(cursor.path) : [];
  const others = new Set(
    [...openFiles.flatMap(inside), ...overlaid.paths].filter((path) => !focused.includes(path)),
  );
  const open = [...focused.map((path) => `${path}:${cursor?.line}`), ...others];
  runtime.editors.set(root, { openFiles: open, unsaved: drafts });
  return { workspace: root, openFiles: open, unsavedFiles: overlaid.paths };
}
