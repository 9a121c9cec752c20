import type { Command } from "commander";
import { groupBy } from "../../core/collections.js";
import { mayHideCode } from "../../core/files.js";
import type { Definition, Reference, References } from "../../queries/refs/refs.js";
import type { RelatedFile } from "../../queries/refs/related.js";
import type { Request } from "../../service/requests.js";
import { escapeControls, formatNumber, plural, printablePath } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import { addRuleFlags, FLAGS, type RuleFlags, ruleRequest } from "../flags.js";
import { describeGaps } from "../summaries.js";

type RefsFlags = RuleFlags & Pick<Request<"refs">, "uses" | "tests" | "all" | "depth" | "ref" | "secrets">;

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0
    ? [`${title}:\n${lines.map((line) => `  ${escapeControls(line.replaceAll("\t", " "))}\n`).join("")}`]
    : [];
}

function describeDefinition({ path, line, signature }: Definition): string {
  return signature === undefined ? path : `${path}:${line}: ${signature}`;
}

function describeReference(
  { path, line, kind, confidence, from, through, text }: Reference,
  uses: boolean,
): string {
  const within = !uses && from !== path ? ` in ${from.slice(path.length + 1)}` : "";
  const base = through === undefined ? "" : `, through ${through.slice(through.lastIndexOf("#") + 1)}`;
  return `${path}:${line}: [${confidence === "resolved" ? "" : `${confidence} `}${kind}${within}${base}] ${text}`.trimEnd();
}

function listReferences(
  { ambiguous, definitions, references, tests, docs }: References,
  uses: boolean,
): string {
  const candidates = Array.from(
    groupBy(definitions, ({ path, name }) => `${path}#${name}`),
    ([target, [first]]) => `${target}  (line ${first?.line}: ${first?.signature})`,
  );
  const titleOf = ({ depth, confidence, from, to }: Reference): string => {
    if (confidence === "text") return "Not linked, but it may be named at";
    const verb = uses ? "Uses" : "Used by";
    if (depth > 1) return `${verb}, ${depth} steps away`;
    return ambiguous ? `${uses ? from : to}, ${verb.toLowerCase()}` : verb;
  };
  const related = ({ path, confidence }: RelatedFile): string =>
    path + (confidence === "guessed" ? " (guessed)" : "");
  return [
    ...(ambiguous
      ? section("Candidates", candidates)
      : section("Defined at", definitions.map(describeDefinition))),
    ...Array.from(groupBy(references, titleOf), ([title, group]) =>
      // A line can mention several of the target's members.
      section(title, [...new Set(group.map((each) => describeReference(each, uses)))]),
    ).flat(),
    ...section("Tests", tests.map(related)),
    ...section("Docs", docs.map(related)),
  ].join("\n");
}

function guessedIn(items: readonly { confidence: string }[]): string {
  return formatNumber(items.filter(({ confidence }) => confidence === "guessed").length);
}

const MAY_STILL_BE_USED =
  "No other line has its name. A framework may still call it by convention, or by a name made at run time.";

/**
 * Summarises the references. "0 references" suggests that the code is safe to delete, so it is said only if the name
 * occurs nowhere else.
 */
function countReferences({ references, unlisted, skipped }: References, uses: boolean): string {
  const { omitted, namesakes, unreadFiles } = unlisted;
  const linked = references.filter(({ confidence }) => confidence !== "text");
  const [asText, files] = [references.length - linked.length, new Set(linked.map(({ path }) => path)).size];
  const left = [
    ...(omitted > 0 ? [`${plural(omitted, "more line")} with the name`] : []),
    ...(unreadFiles > 0 ? [`${plural(unreadFiles, "file")} that may have it`] : []),
  ];
  const isUnsure = linked.length === 0 && (asText + namesakes + left.length > 0 || skipped.some(mayHideCode));
  return [
    isUnsure
      ? "No reference could be linked."
      : `${plural(linked.length, "reference")} in ${plural(files, "file")}, ${guessedIn(linked)} guessed.`,
    ...(asText > 0 ? [`${plural(asText, "line")} may name it as text.`] : []),
    ...(isUnsure && namesakes > 0 ? [`On ${plural(namesakes, "line")} it stands for something else.`] : []),
    ...(linked.length === 0 && !isUnsure && !uses ? [MAY_STILL_BE_USED] : []),
    ...(left.length > 0 ? [`Left out: ${left.join(", and ")}. --all lists them.`] : []),
  ].join(" ");
}

function summarise(reply: References, flags: RefsFlags): string[] {
  const { ambiguous, definitions, references, tests, moreTests } = reply;
  const counts = countReferences(reply, flags.uses ?? false);
  const [first] = definitions;
  return [
    ...(ambiguous && references.length === 0
      ? []
      : [flags.tests ? `${plural(tests.length, "test file")}, ${guessedIn(tests)} guessed.` : counts]),
    ...(moreTests > 0
      ? [`Left out: ${plural(moreTests, "less specific test file")}. --all lists them.`]
      : []),
    ...(ambiguous && first
      ? [
          `The name is ambiguous. Choose one, as in: repobrief refs ${printablePath(`${first.path}#${first.name}`)}`,
        ]
      : []),
  ];
}

export const refs: CommandDefinition = {
  declare(program): Command {
    const command = program
      .command("refs")
      .summary("show who uses a symbol or a file, and which tests reach it")
      .description(
        "Show where a symbol or a file is defined and who uses it: calls, type uses, inheritance and imports.",
      )
      .argument(
        "<target>",
        "a name (charge, Cart.add), a file or folder, or a part (cart.ts#Cart, cart.ts:40)",
      )
      .option("--uses", "show what the target uses, instead of what uses it")
      .option("--depth <steps>", "follow references this far (default: 1, or all the way with --tests)")
      .option("--tests", "list only the test files worth running, one on each line, the most specific first")
      .option("--all", "list every test that may reach the target, and every line that has its name")
      .option("--ref <rev>", "read a commit, not the working tree")
      .addOption(FLAGS.secrets());
    return addRuleFlags(command).addHelpText(
      "after",
      examples(
        "repobrief refs Cart.add --depth 2",
        "repobrief refs src/cart.ts --uses",
        "npx vitest run $(repobrief refs src/cart.ts --tests)",
      ),
    );
  },

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const flags = command.opts<RefsFlags>();
    const { uses, tests, all, depth, ref, secrets } = flags;
    const [target = ""] = command.args;
    const reply = await service.getReferences(
      workspace,
      { ...ruleRequest(flags), target, uses, tests, all, depth, ref, secrets },
      call,
    );
    const isList = tests && (reply.tests.length > 0 || !reply.ambiguous);
    const text = isList
      ? reply.tests.map(({ path }) => `${printablePath(path)}\n`).join("")
      : listReferences(reply, uses ?? false);
    return {
      reply,
      text,
      summary: [...summarise(reply, flags), ...describeGaps(reply.skipped)],
      warnings: reply.warnings,
    };
  },
};
