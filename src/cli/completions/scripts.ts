import { shellQuoted } from "../../text/shell.js";
import type { CommandWords, Flag } from "./words.js";

// Each script contains all the words, so that pressing Tab starts no process.

type Words = readonly [CommandWords, ...CommandWords[]];

/**
 * Maps `COMMAND:PREVIOUS_WORD` to the words that may follow. `COMMAND:-` has the flags. Without an entry, the shell
 * offers paths.
 */
function tableOf(commands: Words): [string, readonly string[]][] {
  return commands.flatMap(({ name, flags, actions }): [string, readonly string[]][] => [
    [`${name}:${name}`, actions],
    [`${name}:-`, flags.flatMap(({ names }) => names.slice(-1))],
    ...flags.flatMap(({ names, values }) =>
      values ? names.map((flag): [string, readonly string[]] => [`${name}:${flag}`, values]) : [],
    ),
  ]);
}

function bash(commands: Words): string {
  const cases = tableOf(commands).map(
    ([key, words]) => `    ${key}) words=${shellQuoted(words.join(" "))} ;;`,
  );
  return `_repobrief() {
  local word=\${COMP_WORDS[COMP_CWORD]} before=\${COMP_WORDS[COMP_CWORD - 1]} command= words= at
  for ((at = 1; at < COMP_CWORD; at++)); do
    case \${COMP_WORDS[at]} in
      -C | --directory) at=$((at + 1)) ;;
      -*) ;;
      *) command=\${COMP_WORDS[at]}; break ;;
    esac
  done
  [[ -z $command && $before != -C && $before != --directory ]] && before=
  [[ $word == -* ]] && before=-
  case $command:$before in
${cases.join("\n")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _repobrief repobrief
`;
}

function zsh([program, ...commands]: Words): string {
  const escaped = (text: string): string => text.replace(/[\\:[\]]/g, "\\$&");
  const offer = (words: readonly string[]): string => (words.length > 0 ? `(${words.join(" ")})` : "_files");
  const specsOf = (flags: readonly Flag[]): string[] =>
    flags.flatMap(({ names, summary, values }) =>
      names.map((name) => `*${name}[${escaped(summary)}]${values ? `:value:${offer(values)}` : ""}`),
    );
  const call = (specs: readonly string[]): string =>
    `_arguments ${specs.map(shellQuoted).join(" \\\n      ")}`;
  const cases = commands.map(
    ({ name, flags, actions }) =>
      `    ${name}) ${call([...specsOf(flags), `1:argument:${offer(actions)}`, "*:path:_files"])} ;;`,
  );
  return `#compdef repobrief
_repobrief() {
  local state line context state_descr
  local -A opt_args
  local -a known=(${commands.map(({ name, summary }) => shellQuoted(`${name}:${summary}`)).join("\n    ")})
  ${call([...specsOf(program.flags), "(-)1:command:->command", "(-)*::argument:->argument"])} && return
  [[ $state == command ]] && { _describe command known; return }
  case $line[1] in
${cases.join("\n")}
  esac
}
if [[ $funcstack[1] == _repobrief ]]; then _repobrief "$@"; else compdef _repobrief repobrief; fi
`;
}

function fish([program, ...commands]: Words): string {
  const text = (value: string): string => `'${value.replace(/[\\']/g, "\\$&")}'`;
  const line = (command: string, rest: string): string =>
    `complete -c repobrief -n "__repobrief_is '${command}'" ${rest}`;
  const flagLine = (command: string, { names, summary, values }: Flag): string => {
    const spellings = names.map((name) =>
      name.startsWith("--") ? `-l ${name.slice(2)}` : `-s ${name.slice(1)}`,
    );
    const value = values && (values.length > 0 ? `-x -a ${text(values.join(" "))}` : "-r -F");
    return line(command, [...spellings, value ?? "", `-d ${text(summary)}`].join(" "));
  };
  const lines = [
    ...commands.map(({ name, summary }) => line("", `-f -a ${name} -d ${text(summary)}`)),
    ...commands.flatMap(({ name, actions }) =>
      actions.length > 0 ? line(name, `-f -a ${text(actions.join(" "))}`) : [],
    ),
    ...[program, ...commands].flatMap(({ name, flags }) => flags.map((flag) => flagLine(name, flag))),
  ];
  return `function __repobrief_is -a command
  set -l words (commandline -opc)[2..-1]
  while string match -q -- '-*' "$words[1]"
    contains -- $words[1] -C --directory; and set words $words[2..-1]
    set words $words[2..-1]
  end
  test "$words[1]" = "$command"
end
${lines.join("\n")}
`;
}

function powershell(commands: Words): string {
  const entries = tableOf(commands).map(([key, words]) => `    '${key}' = '${words.join(" ")}'`);
  return `Register-ArgumentCompleter -Native -CommandName repobrief -ScriptBlock {
  param($word, $line, $cursor)
  $table = @{
${entries.join("\n")}
  }
  $typed = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  $command, $before = '', $typed[-1]
  for ($at = 1; $at -lt $typed.Count -and -not $command; $at++) {
    if ($typed[$at] -in '-C', '--directory') { $at++ } elseif ($typed[$at] -notlike '-*') { $command = $typed[$at] }
  }
  if (-not $command -and $before -notin '-C', '--directory') { $before = '' }
  if ($word -like '-*') { $before = '-' }
  "$($table["\${command}:$before"])" -split ' ' | Where-Object { $_ -and $_.StartsWith($word) }
}
`;
}

export const SCRIPTS = { bash, zsh, fish, powershell };
