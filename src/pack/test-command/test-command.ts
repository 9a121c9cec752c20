import { relativePath } from "../../core/current-folder.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { baseName, folderOf } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { cdLine, shellLine } from "../../text/shell.js";
import { escapeControls } from "../../text/wording.js";
import { Manifests } from "../manifests/manifests.js";
import type { Ecosystem } from "../manifests/readers.js";
import type { TestRunner } from "./invocation.js";
import { javascript } from "./javascript.js";
import { cargo, dotnet, go, jvm, mix, php, python, ruby } from "./runners.js";

/** The runners, by the names of the files that they run. */
const RUNNERS: readonly (readonly [RegExp, readonly Ecosystem[], TestRunner])[] = [
  [/\.[cm]?[jt]sx?$/, ["npm"], javascript],
  [/^test.*\.py$|_test\.py$/, ["python"], python],
  [/_test\.go$/, ["go"], go],
  [/\.rs$/, ["cargo"], cargo],
  [/(^Test\w*|Tests?|TestCase|IT|Spec)\.(java|kt|groovy|scala)$/, ["maven", "gradle"], jvm],
  [/Test\.php$/, ["composer"], php],
  [/^(test|spec)_.*\.rb$|_(test|spec)\.rb$/, ["bundler"], ruby],
  [/\.(cs|fs|vb)$/, ["dotnet"], dotnet],
  [/_test\.exs$/, ["mix"], mix],
];

/**
 * Builds the POSIX shell command that runs one test file from the current folder, if a manifest says how. The
 * command holds only paths, script names and set-up flags, and never the rest of a script.
 */
export async function testCommandFor(
  file: CorpusFile,
  context: { corpus: Corpus; run: Run },
): Promise<string | undefined> {
  const { path } = file;
  const [, ecosystems, runner] = RUNNERS.find(([pattern]) => pattern.test(baseName(path))) ?? [];
  // Rust keeps most tests beside the code.
  const mayBeTest = runner === cargo || roleOf(path) === "test";
  if (!ecosystems || !runner || !mayBeTest || file.repo || escapeControls(path) !== path) return undefined;
  const manifests = await Manifests.of(context);
  const [nearest, ...further] = (await manifests.upFrom(folderOf(path))).filter(({ ecosystem }) =>
    ecosystems.includes(ecosystem),
  );
  const text = (): Promise<string> => context.corpus.text(file);
  const invocation = nearest && (await runner({ path, text, above: [nearest, ...further], manifests }));
  if (!invocation) return undefined;
  const { folder, words, environment = [] } = invocation;
  const line = escapeControls([...environment, shellLine(words)].join(" "));
  return cdLine(relativePath(context.corpus, folder), line);
}
