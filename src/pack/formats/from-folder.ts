import { type FromFolder, seenFrom } from "../../core/current-folder.js";
import type { Block, Format } from "./format.js";

/** Wraps a format so that paths are relative to the current folder, in cost estimates as well as in the text. */
export function formatFrom(place: FromFolder, format: Format): Format {
  if (!place.currentFolder) return format;
  const seen = (block: Block): Block => seenFrom(place, block);
  return {
    ...format,
    block: (block) => format.block(seen(block)),
    label: (block) => format.label(seen(block)),
    render: (prompt) =>
      format.render({
        ...prompt,
        about: prompt.about.map(seen),
        conventions: prompt.conventions.map(seen),
        codeMap: prompt.codeMap.map(seen),
        files: prompt.files.map(seen),
      }),
  };
}
