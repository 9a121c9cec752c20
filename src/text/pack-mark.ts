/** Every pack has a file map, and this explains it. */
export const FILE_MAP_LEGEND = "* source below, + signatures below";

/** A pack starts with its file map, or with what it was made for. */
const START =
  /^(<context>\n|(\{\s*"text": ?")?(<context>\\n|(##|={4,}) (File map|Review|Failure|Issue|Repository)\b))/;
const HEADINGS = [
  `File map (${FILE_MAP_LEGEND})`,
  `<file_map note="${FILE_MAP_LEGEND}`,
  `<file_map note=\\"${FILE_MAP_LEGEND}`,
];

/** Whether a text is a pack that was saved, in any format or as JSON. */
export function isEarlierPack(text: string): boolean {
  return START.test(text.slice(0, 100)) && HEADINGS.some((heading) => text.includes(heading));
}
