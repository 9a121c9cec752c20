import { UneditableError } from "./config-format.js";
import { appendParagraph, cutParagraph, lineEndOf } from "./paragraphs.js";

const START = "<!-- repobrief:start -->";
const END = "<!-- repobrief:end -->";

/** Subagents never see a server's own instructions, so the block also names the command. */
export function blockLines(command: string): string[] {
  return [
    START,
    "## Finding code",
    "",
    "Use repobrief's MCP tools before you search or read files one by one. They see uncommitted edits.",
    "Give the task to `search`, then the places that matter to `show`. `pack` gets the code for a broad change, `trace` follows calls, and `review` checks your change.",
    `In a shell, the same are \`${command} search "QUERY"\`, \`show NAME\`, \`pack --task "TASK" --budget 8k\`, \`trace FROM TO\` and \`review\`.`,
    END,
  ];
}

/** Locates the block. A marker counts only on a line of its own, outside a code fence. */
function findBlock(text: string): { start: number; end: number } | undefined {
  const marks: { mark: string; start: number; end: number }[] = [];
  let fence: { ticks: string; earlierMarks: number } | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const mark = line.trim();
    if (mark === START || mark === END) marks.push({ mark, start: index, end: index + line.length });
    const ticks = /^(`{3,}(?!.*`)|~{3,})/.exec(mark)?.[0];
    if (ticks && !fence) fence = { ticks, earlierMarks: marks.length };
    else if (fence && mark === ticks && ticks.startsWith(fence.ticks)) {
      marks.length = fence.earlierMarks;
      fence = undefined;
    }
  }
  const [first, last] = marks;
  if (!first) return undefined;
  if (marks.length === 2 && first.mark === START && last?.mark === END)
    return { start: first.start, end: last.end };
  throw new UneditableError(`its marks are not one ${START} and then one ${END}`);
}

/** Sets the block's lines, or without lines removes the block. */
export function withBlock(text: string, lines?: readonly string[]): string {
  const block = findBlock(text);
  if (!block) return lines ? appendParagraph(text, lines) : text;
  if (!lines) return cutParagraph(text, block.start, block.end);
  // A formatter may have rewrapped the block, so only its words are compared.
  const words = (lines: string): string => lines.trim().split(/\s+/).join(" ");
  if (words(text.slice(block.start, block.end)) === words(lines.join(" "))) return text;
  return text.slice(0, block.start) + lines.join(lineEndOf(text)) + text.slice(block.end);
}
