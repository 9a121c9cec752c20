import { Argument } from "commander";
import { type Choice, formatChoice, type SavedSelection } from "../../core/choices.js";
import { RepobriefError } from "../../core/errors.js";
import { escapeControls } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import { FLAGS } from "../flags.js";

function describe({ name, choices }: SavedSelection): string {
  return [name, ...choices.map(({ path, mode }) => `  ${formatChoice({ path, mode })}`)]
    .map((line) => `${escapeControls(line)}\n`)
    .join("");
}

export const selections: CommandDefinition = {
  declare: (program) =>
    program
      .command("selections")
      .summary("list, save or delete named selections")
      .description("A selection says how to treat some files and folders. `pack --selection NAME` uses one.")
      .addArgument(new Argument("[action]", "what to do").choices(["list", "save", "delete"]).default("list"))
      .argument("[name]", "the selection to save or delete")
      .addOption(FLAGS.set())
      .addHelpText(
        "after",
        examples(
          "repobrief selections save api --set src/api=full --set src=map --set docs=off",
          'repobrief pack --selection api --task "add paging"',
        ),
      ),

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const [action, name = ""] = command.processedArgs as ["list" | "save" | "delete", string | undefined];
    const { set: choices = [] } = command.opts<{ set?: Choice[] }>();
    if (action === "save" && choices.length === 0)
      throw new RepobriefError("invalid_request", "There is nothing to save.", "Add --set PATH=MODE.");
    const reply = await {
      list: () => service.getSelections(workspace, call),
      save: () => service.saveSelection(workspace, { name, choices }, call),
      delete: () => service.deleteSelection(workspace, { name }, call),
    }[action]();
    const summary = {
      list: reply.selections.length === 0 ? ["The workspace has no saved selections."] : [],
      save: [`Saved ${name}.`],
      delete: [`Deleted ${name}.`],
    }[action];
    const text = action === "list" ? reply.selections.map(describe).join("") : "";
    return { reply, text, summary, warnings: reply.warnings };
  },
};
