/** The tasks of one program. Each task maps to its command or description, if that is known. */
export interface Tasks {
  program: string[];
  tasks: ReadonlyMap<string, string>;
}

/** The pattern captures a task's name and optionally its first line. */
function tasksIn(text: string, pattern: RegExp): Map<string, string> {
  return new Map(Array.from(text.matchAll(pattern), ([, name = "", body = ""]) => [name, body]));
}

/**
 * Reads the entries of a top-level YAML mapping, each with the value of one key. A full parse
 * would cost more than it gains.
 */
export function yamlEntries(text: string, table: string, key: string): Map<string, string> {
  const entries = new Map<string, string>();
  const lines = text.split("\n").filter((line) => /^\s*[^\s#]/.test(line));
  const start = lines.findIndex((line) => line.startsWith(`${table}:`)) + 1;
  const depth = lines[start]?.search(/\S/);
  let name = "";
  for (const line of start > 0 ? lines.slice(start) : []) {
    const [indent, entry] = [line.search(/\S/), line.trim()];
    if (indent === 0) break;
    if (indent === depth) {
      name = /^["']?([\w.:-]+?)["']?:(?!\S)/.exec(entry)?.[1] ?? "";
      if (name) entries.set(name, "");
    } else if (name && entry.startsWith(`${key}:`) && !entries.get(name))
      entries.set(
        name,
        entry
          .slice(key.length + 1)
          .trim()
          .replace(/^["']|["']$/g, ""),
      );
  }
  return entries;
}

/** Lists Rake tasks with their namespaces, which are inferred from indentation. */
function rakeTasks(text: string): Map<string, string> {
  const [tasks, open] = [new Map<string, string>(), [] as { indent: number; name: string }[]];
  for (const [, { length } = "", kind, name = ""] of text.matchAll(
    /^( {0,20})(namespace|task)[ (][:"']?(\w+)/gm,
  )) {
    while ((open.at(-1)?.indent ?? -1) >= length) open.pop();
    if (kind === "namespace") open.push({ indent: length, name });
    else tasks.set([...open.map((each) => each.name), name].join(":"), "");
  }
  return tasks;
}

const make = (text: string): Tasks => ({
  program: ["make"],
  tasks: tasksIn(text, /^([a-z][\w-]*) ?:(?![:=]).*(?:\n\t[@-]? ?(.*))?/gm),
});
const just = (text: string): Tasks => ({
  program: ["just"],
  tasks: tasksIn(text, /^@?(?!set |alias |export )([a-z][\w-]*)(?: [^:\n]*)?:(?!=).*(?:\n[ \t]+@?(.*))?/gm),
});
const task = (text: string): Tasks => ({ program: ["task"], tasks: yamlEntries(text, "tasks", "desc") });
export const rake = (text: string): Tasks => ({
  program: ["bundle", "exec", "rake"],
  tasks: rakeTasks(text),
});

/** The files of task runners, by name. */
export const TASK_FILES: ReadonlyMap<string, (text: string) => Tasks> = new Map([
  ["Makefile", make],
  ["GNUmakefile", make],
  ["justfile", just],
  ["Justfile", just],
  ["Taskfile.yml", task],
  ["Taskfile.yaml", task],
  ["Rakefile", rake],
]);
