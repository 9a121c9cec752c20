/** Every format starts with the file map, and this explains it. */
export const FILE_MAP_LEGEND = "* source below, + signatures below";

/** Whether a text is a pack that was saved, in any format or as JSON. */
export function isEarlierPack(text: string): boolean {
  const start = text.slice(0, 100);
  return (
    /^(<context>|## File map|={4,} File map|\{\s*"text":)/.test(start) && start.includes(FILE_MAP_LEGEND)
  );
}
