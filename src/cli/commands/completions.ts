import { Argument, type Command } from "commander";
import { type CommandDefinition, examples, type Outcome } from "../command.js";

const SHELLS = ["bash", "zsh", "fish", "powershell"] as const;

export const completions: CommandDefinition = {
  declare: (program) =>
    program
      .command("completions")
      .description("print a script that has your shell complete commands and flags")
      .addArgument(new Argument("<shell>", "the shell").choices(SHELLS))
      .addHelpText(
        "after",
        examples(
          'eval "$(repobrief completions bash)"',
          'eval "$(repobrief completions zsh)"',
          "repobrief completions fish | source",
          "repobrief completions powershell | Out-String | Invoke-Expression",
        ),
      ),

  async run(_, command): Promise<Outcome> {
    const [shell] = command.processedArgs as [(typeof SHELLS)[number]];
    const [{ SCRIPTS }, { wordsOf }] = await Promise.all([
      import("../completions/scripts.js"),
      import("../completions/words.js"),
    ]);
    const text = SCRIPTS[shell](wordsOf(command.parent as Command));
    return { reply: { shell, text }, text, summary: [], warnings: [] };
  },
};
