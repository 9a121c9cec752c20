import { groupBy } from "../../../core/collections.js";
import { type FromFolder, relativePath } from "../../../core/current-folder.js";
import type { CorpusFile } from "../../../core/files.js";
import { filesIn } from "../../../core/lists.js";
import { baseName, folderOf, joinPath } from "../../../core/paths.js";
import { shorten } from "../../../text/lines.js";
import { cdLine, shellLine } from "../../../text/shell.js";
import { listSome } from "../../../text/wording.js";
import type { Manifest, Manifests } from "../../manifests/manifests.js";
import type { PackContext } from "../../pack-context.js";
import type { Quotation, TableStyle } from "../table-types.js";
import type { Part } from "./part.js";
import { rake, TASK_FILES, type Tasks, yamlEntries } from "./task-files.js";

interface Command {
  line: string;
  /** What the command runs. */
  comment?: Quotation;
}

/** The commands of one program. `others` are listed by name only. */
interface Group {
  commands: Command[];
  others?: { program: string; names: string[] };
}

interface Project extends FromFolder {
  files: readonly CorpusFile[];
  manifests: Manifests;
  /** The manifests of the main folders. */
  main: readonly Manifest[];
}

/** The everyday tasks, in the order in which a newcomer needs them. */
const EVERYDAY = [
  /^(dev|develop|serve|run|watch|up)$/,
  /^(test|tests)$/,
  /^build$/,
  /^(lint|check)$/,
  /^start$/,
  /^(setup|bootstrap)$/,
  /^(type-?check|format|fmt)$/,
  /(^|[:_-])(migrate|e2e)$/,
];
const HOOK = /^(pre|post)(-|(install|build|test|pack|publish|version|start)\w*$)|^prepare$/;
const COMPOSE = /^(docker-)?compose\.ya?ml$/;
const MAX = { comment: 60, commands: EVERYDAY.length, others: 24, rakeFiles: 20 };

/** The commands that the manifests and task runners of the main folders offer. */
export async function commandsPart(project: Project, context: PackContext & TableStyle): Promise<Part> {
  const groups: Group[] = [];
  const top = project.currentFolder ?? "";
  for (const folder of new Set([top, ...project.main.map((each) => each.folder)])) {
    const own = project.main.filter((each) => each.folder === folder);
    for (const manifest of own) groups.push(await groupOfManifest(manifest, project));
    if (folder === top) groups.push(...(await groupsOfRoot(project, context)));
  }
  const write = (level: number): string => {
    const lines = groups.flatMap(({ commands, others }) => {
      const shown = commands
        .slice(0, level)
        .map(({ line, comment }) =>
          comment?.text && level > 3
            ? `${line}  # ${shorten(context.clean(comment.text), MAX.comment)}`
            : line,
        );
      const count = (level - MAX.commands) * 4;
      return others?.names.length && count > 0
        ? [...shown, `${others.program} …  # ${listSome(others.names, count)}`]
        : shown;
    });
    return [...new Set(lines)].join("\n");
  };
  const quotations = groups.flatMap(({ commands }) => commands.flatMap(({ comment }) => comment ?? []));
  return { name: "commands", levels: MAX.commands + MAX.others / 4, write, quotations };
}

function lineIn(folder: string, words: readonly string[]): string {
  return cdLine(folder, shellLine(words));
}

function groupOfTasks({ program, tasks }: Tasks, file: CorpusFile, place: FromFolder): Group {
  const folder = relativePath(place, folderOf(file.path));
  const names = [...tasks.keys()].filter((name) => !HOOK.test(name));
  const everyday = EVERYDAY.flatMap((pattern) => names.find((name) => pattern.test(name)) ?? []);
  const commands = everyday.map((name): Command => {
    const text = tasks.get(name);
    return { line: lineIn(folder, [...program, name]), ...(text && { comment: { text, file } }) };
  });
  const isUsual = (name: string): number => Number(/test|db|migrat|seed|gen|dev|lint|check/.test(name));
  const others = names.filter((name) => !everyday.includes(name)).sort((a, b) => isUsual(b) - isUsual(a));
  return { commands, others: { program: lineIn(folder, program), names: others } };
}

async function groupOfManifest(manifest: Manifest, project: Project): Promise<Group> {
  const { ecosystem, folder, file, scripts: tasks = new Map() } = manifest;
  const program =
    ecosystem === "npm" ? [await project.manifests.packageManagerOf(folder), "run"] : ["composer", "run"];
  const group =
    ecosystem === "npm" || ecosystem === "composer"
      ? groupOfTasks({ program, tasks }, file, project)
      : undefined;
  const usual = (await usualCommands(manifest, project)).flatMap((words) =>
    words ? { line: lineIn(relativePath(project, folder), words) } : [],
  );
  return { ...group, commands: [...usual, ...(group?.commands ?? [])] };
}

/** Lists a build tool's built-in commands. */
async function usualCommands(
  { ecosystem, folder, name, text, dependencies, scripts }: Manifest,
  { manifests, files }: Project,
): Promise<(string[] | false | undefined)[]> {
  const has = (file: string): boolean => manifests.fileAt(folder, file) !== undefined;
  const isTop =
    (await manifests.upFrom(folder)).findLast((each) => each.ecosystem === ecosystem)?.folder === folder;
  const isSpring = /spring-boot-(maven|gradle)|org\.springframework\.boot["')]/.test(text);
  const each = (program: string[], ...tasks: (string | false)[]): string[][] =>
    tasks.flatMap((task) => (task ? [[...program, ...task.split(" ")]] : []));
  switch (ecosystem) {
    case "python": {
      const prefix = await manifests.pythonPrefixOf(folder);
      const usesPytest = (await manifests.in(folder)).some((other) => /\bpytest\b/.test(other.text));
      if (name === "manage.py")
        return each([...prefix, "python", name], "runserver", !usesPytest && "test", "migrate");
      const programs = [...(scripts?.keys() ?? [])].slice(0, 2);
      return each(
        prefix,
        /\bpytest\b/.test(text) && "pytest",
        ...programs,
        /^\[(tool\.)?tox\]/m.test(text) && "tox",
      );
    }
    case "go": {
      const mains = files.filter(
        ({ path }) => path.endsWith("/main.go") && folderOf(folderOf(path)) === joinPath(folder, "cmd"),
      );
      const programs = mains
        .slice(0, 3)
        .map(({ path }) => ["go", "run", `./cmd/${baseName(folderOf(path))}`]);
      return [has("main.go") && ["go", "run", "."], ...programs, ["go", "test", "./..."]];
    }
    case "cargo":
      return each(["cargo"], has("src/main.rs") && "run", isTop && "test", isTop && "build");
    case "maven":
      return isTop
        ? each([has("mvnw") ? "./mvnw" : "mvn"], isSpring && "spring-boot:run", "test", "package")
        : [];
    case "gradle":
      return isTop
        ? each([has("gradlew") ? "./gradlew" : "gradle"], isSpring && "bootRun", "test", "build")
        : [];
    case "composer":
      if (has("artisan"))
        return each(["php", "artisan"], "serve", "migrate", !scripts?.has("test") && "test");
      return [!scripts?.has("test") && dependencies.has("phpunit/phpunit") && ["vendor/bin/phpunit"]];
    case "bundler": {
      const usesRspec = /\brspec\b/.test(text);
      const rails = has("bin/rails") ? each(["bin/rails"], "server", !usesRspec && "test", "db:migrate") : [];
      return [has("bin/dev") && ["bin/dev"], usesRspec && ["bundle", "exec", "rspec"], ...rails];
    }
    case "dotnet":
      return [/Sdk\.Web"|<OutputType>(Win)?Exe/.test(text) && !/test/i.test(name) && ["dotnet", "run"]];
    case "mix":
      return each(["mix"], dependencies.has("phoenix") && "phx.server", "test");
    default:
      return [];
  }
}

/** Finds the commands of the root folder's task runners, .NET solution and Compose file. */
async function groupsOfRoot(
  { files, currentFolder: top = "" }: Project,
  { corpus }: PackContext,
): Promise<Group[]> {
  const groups: Group[] = [];
  const roots = groupBy(filesIn(files, top), ({ path }) => (/\.slnx?$/.test(path) ? ".sln" : baseName(path)));
  for (const [name, [file]] of roots) {
    if (!file) continue;
    const read = TASK_FILES.get(name);
    if (read) {
      const more = read === rake ? filesIn(files, joinPath(top, "lib/tasks")).slice(0, MAX.rakeFiles) : [];
      const texts = await Promise.all([file, ...more].map((each) => corpus.text(each)));
      groups.push(groupOfTasks(read(texts.join("\n")), file, corpus));
    } else if (name === ".sln") {
      groups.push({
        commands: ["test", "build"].map((verb) => ({
          line: shellLine(["dotnet", verb, baseName(file.path)]),
        })),
      });
    } else if (COMPOSE.test(name)) {
      const services = Array.from(
        yamlEntries(await corpus.text(file), "services", "image"),
        ([service, image]) => {
          const kind = /^[\w-]+/.exec(baseName(image))?.[0];
          return kind && kind !== service ? `${service} (${kind})` : service;
        },
      );
      groups.push({
        commands: [{ line: "docker compose up", comment: { text: services.join(", "), file } }],
      });
    }
  }
  return groups;
}
