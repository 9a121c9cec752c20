import { maxOf } from "../../core/collections.js";
import { PACK_MARK } from "../../text/saved-pack.js";
import { printablePath } from "../../text/wording.js";
import { type Block, describeSlice, endLine, type Format, headingOf, NOTES, type Section } from "./format.js";

/** Returns more backticks than any run in the text, so that the text cannot close the fence. */
function backticks(text: string, least: number): string {
  const longest = maxOf(Array.from(text.matchAll(/`+/g), ([run]) => run.length));
  return "`".repeat(Math.max(least, longest + 1));
}

function fenced(text: string, language = ""): string {
  const fence = backticks(text, 3);
  return `${fence}${language}\n${endLine(text)}${fence}\n`;
}

function codeSpan(name: string): string {
  const text = printablePath(name);
  const mark = backticks(text, 1);
  const padding = /^[` ]|[` ]$/.test(text) ? " " : "";
  return mark + padding + text + padding + mark;
}

function label(each: Block): string {
  return `### ${codeSpan(each.path)}${describeSlice(each, codeSpan)}`;
}

function block(each: Block): string {
  return `${label(each)}\n\n${fenced(each.body, each.language)}`;
}

function section(title: string, parts: readonly string[]): string[] {
  return parts.length === 0 ? [] : [`## ${title}\n`, ...parts];
}

function leading(each: Section): string[] {
  return section(headingOf(each), [fenced(each.body, each.language)]);
}

export const markdown: Format = {
  label,
  section: (each) => `${leading(each).join("\n")}\n`,
  block: (each) => `${block(each)}\n`,
  render: ({
    sections,
    fileMap,
    about,
    packages,
    conventions,
    codeMap,
    files,
    omitted,
    guide,
    plan,
    notice,
    task,
  }) =>
    [
      ...sections.map(leading),
      fileMap === undefined
        ? `<!-- ${PACK_MARK} -->\n`
        : section(`File map (${NOTES.fileMap})`, [fenced(fileMap)]),
      section("About", about.map(block)),
      section("Packages", packages ? [fenced(packages)] : []),
      section(`Conventions (${NOTES.conventions})`, conventions.map(block)),
      section(`Code map (${NOTES.codeMap})`, codeMap.map(block)),
      section("Files", files.map(block)),
      section(`Omitted (${NOTES.omitted})`, omitted ? [fenced(omitted)] : []),
      section("Guide", guide ? [fenced(guide)] : []),
      section(`Plan (${NOTES.plan})`, plan ? [fenced(plan)] : []),
      section("Notice", notice ? [endLine(notice)] : []),
      section("Task", task ? [fenced(task)] : []),
    ]
      .flat()
      .join("\n"),
};
