import { decodeAs, UTF8 } from "./decode.js";

/** The legend of a pack's file map. It also identifies a saved pack. */
export const FILE_MAP_LEGEND = "* source below, + signatures below";

/** Replaces the file map in a pack that has none, so that the pack can still be recognised. */
export const PACK_MARK = "Packed by repobrief";

/**
 * The reason for skipping a saved pack. It may hold text that is now ignored, and
 * it would match its own task.
 */
export const SAVED_PACK = "a saved pack, shown only when named";

/** A pack's first element or heading, by itself or as the text of a JSON reply. */
const START = /^\s*(\{\s*"text":\s*")?(<context>|(<!--|##|={4,}) [A-Z])/;
const FILE_MAP = new RegExp(
  String.raw`(^|\n|\\n|")(((##|={4,}) File map \(|<file_map note=\\?")${FILE_MAP_LEGEND.replace(/[*+]/g, "\\$&")}|(<!--|={4,}) ${PACK_MARK} (-->|={4,})(\r?\n|\\n))`,
);

/**
 * Looks for a saved pack, in any format or as JSON. Returns `whole` if the file is nothing but a pack, and
 * `appended` if the pack follows a user's own text. A sample in a code fence does not count.
 */
export function findSavedPack(bytes: Buffer, encoding: string): "whole" | "appended" | undefined {
  if (encoding === UTF8 && !bytes.includes(FILE_MAP_LEGEND) && !bytes.includes(PACK_MARK)) return undefined;
  const text = decodeAs(bytes, encoding);
  const map = FILE_MAP.exec(text);
  if (!map) return undefined;
  if (START.test(text)) return "whole";
  const fences = text.slice(0, map.index).match(/^ *```/gm)?.length ?? 0;
  return map[1] === "\n" && fences % 2 === 0 ? "appended" : undefined;
}
