import type { Command } from "commander";
import { groupBy } from "../../core/collections.js";
import type { Definition, Reference, References } from "../../queries/refs/refs.js";
import type { RelatedFile } from "../../queries/refs/related.js";
import type { Request } from "../../service/requests.js";
import { escapeControls, formatNumber, plural, printablePath } from "../../text/wording.js";
import {
  addRuleFlags,
  type CommandDefinition,
  examples,
  FLAGS,
  type Outcome,
  type RuleFlags,
  ruleRequest,
} from "../command.js";
import { describeSkips } from "../summaries.js";

type RefsFlags = RuleFlags & Pick<Request<"refs">, "uses" | "tests" | "depth" | "ref" | "secrets">;

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0
    ? [`${title}:\n${lines.map((line) => `  ${escapeControls(line.replaceAll("\t", " "))}\n`).join("")}`]
    : [];
}

function describeDefinition({ path, line, signature }: Definition): string {
  return signature === undefined ? path : `${path}:${line}: ${signature}`;
}

function describeReference({ path, line, kind, confidence, from, text }: Reference, uses: boolean): string {
  const within = !uses && from !== path ? ` in ${from.slice(path.length + 1)}` : "";
  return `${path}:${line}: [${confidence === "guessed" ? "guessed " : ""}${kind}${within}] ${text}`.trimEnd();
}

function listReferences(
  { ambiguous, definitions, references, tests, docs }: References,
  uses: boolean,
): string {
  const candidates = Array.from(
    groupBy(definitions, ({ path, name }) => `${path}#${name}`),
    ([target, [first]]) => `${target}  (line ${first?.line}: ${first?.signature})`,
  );
  const titleOf = ({ depth, from, to }: Reference): string => {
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

function summarise({ ambiguous, definitions, references, tests }: References, flags: RefsFlags): string[] {
  const guessedIn = (items: readonly { confidence: string }[]): string =>
    formatNumber(items.filter(({ confidence }) => confidence === "guessed").length);
  const files = new Set(references.map(({ path }) => path)).size;
  const counts = `${plural(references.length, "reference")} in ${plural(files, "file")}, ${guessedIn(references)} guessed.`;
  const [first] = definitions;
  return [
    ...(ambiguous && references.length === 0
      ? []
      : [flags.tests ? `${plural(tests.length, "test file")}, ${guessedIn(tests)} guessed.` : counts]),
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
      .option("--uses", "show what it uses instead")
      .option("--depth <steps>", "follow references this far (default: 1, or all the way with --tests)")
      .option("--tests", "list only the test files to run, one on each line")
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
    const { uses, tests, depth, ref, secrets } = flags;
    const [target = ""] = command.args;
    const reply = await service.getReferences(
      workspace,
      { ...ruleRequest(flags), target, uses, tests, depth, ref, secrets },
      call,
    );
    const isList = tests && (reply.tests.length > 0 || !reply.ambiguous);
    const text = isList
      ? reply.tests.map(({ path }) => `${printablePath(path)}\n`).join("")
      : listReferences(reply, uses ?? false);
    return {
      reply,
      text,
      summary: [...summarise(reply, flags), ...describeSkips("Skipped", reply.skipped)],
      warnings: reply.warnings,
    };
  },
};
