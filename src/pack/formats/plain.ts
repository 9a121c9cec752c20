import { PACK_MARK } from "../../text/saved-pack.js";
import { printablePath } from "../../text/wording.js";
import { type Block, describeSlice, endLine, type Format, headingOf, NOTES } from "./format.js";

type Part = readonly [heading: string, body: string];

/** The shortest run of `=` that no line of the content starts with, so content cannot pass for a heading. */
function ruleFor(parts: readonly Part[]): string {
  const taken = new Set(parts.flatMap(([, body]) => body.match(/^={4,}(?= )/gm) ?? []));
  let rule = "====";
  while (taken.has(rule)) rule += "=";
  return rule;
}

function join(parts: readonly Part[]): string {
  const rule = ruleFor(parts);
  return parts.map(([heading, body]) => `${rule} ${heading} ${rule}\n${endLine(body)}`).join("\n");
}

function label(block: Block): string {
  return `: ${printablePath(block.path)}${describeSlice(block, printablePath)}`;
}

function partFor(kind: string, block: Block): Part {
  return [kind + label(block), block.body];
}

export const plain: Format = {
  label,
  section: (section) => `${join([[headingOf(section), section.body]])}\n`,
  block: (block) => `${join([partFor("File", block)])}\n`,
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
    join([
      ...sections.map((section): Part => [headingOf(section), section.body]),
      fileMap === undefined ? [PACK_MARK, ""] : [`File map (${NOTES.fileMap})`, fileMap],
      ...about.map((block) => partFor("File", block)),
      ...(packages ? [["Packages", packages] as const] : []),
      ...conventions.map((block) => partFor("Conventions", block)),
      ...codeMap.map((block) => partFor("Signatures", block)),
      ...files.map((block) => partFor("File", block)),
      ...(omitted ? [[`Omitted (${NOTES.omitted})`, omitted] as const] : []),
      ...(guide ? [["Guide", guide] as const] : []),
      ...(plan ? [[`Plan (${NOTES.plan})`, plan] as const] : []),
      ...(notice ? [["Notice", notice] as const] : []),
      ...(task ? [["Task", task] as const] : []),
    ]),
};
