import { isVendored } from "../../core/file-role.js";
import { baseName, depthOf, folderOf, isWithin } from "../../core/paths.js";
import type { Facet, FacetChunk, PhaseContext } from "./phase.js";

const GUIDE =
  /^(contributing|conventions|style(-?_?guide)?|(code|coding)[-_](style|standards|conventions|guidelines)|hacking|agents|claude)(\.(mdx?|rst|txt|adoc))?$|^\.cursorrules$/i;
const TOOL_SETTINGS =
  /^(\.(eslintrc|prettierrc|stylelintrc|oxlintrc|golangci|rubocop|swiftlint|scalafmt|credo|formatter)(\.\w+)?|(eslint|prettier|stylelint)\.config\.\w+|biome\.jsonc?|\.?(ruff|rustfmt|clippy)\.toml|\.?pylintrc|\.flake8|\.clang-(format|tidy)|checkstyle\.xml|phpcs\.xml(\.dist)?|\.editorconfig)$/i;
/** These files hold many settings, so only their sections for a linter or a formatter count. */
const SHARED_SETTINGS = /^(pyproject\.toml|setup\.cfg|tox\.ini)$/;
const TOOL_SECTION = /^\[(tool\.)?(ruff|black|isort|pylint|flake8|pycodestyle)\b/m;
const STYLE_WORDS = /\b(style|conventions?|lint(ing|er)?|formatt(ing|er)|naming|guidelines)\b/i;
/** A guide in such a folder applies to the folder above. */
const GUIDE_FOLDER = /(^|\/)(\.github|docs?)$/;

/** Finds the guides and tool settings that apply to the seeds' files, with the nearest of each kind first. */
export function conventions({ scope, seedFiles }: PhaseContext): Facet {
  const governing = (pattern: RegExp): PhaseContext["scope"] =>
    scope
      .filter(({ path }) => pattern.test(baseName(path)) && !isVendored(path))
      .map((file) => ({ file, folder: folderOf(file.path).replace(GUIDE_FOLDER, "") }))
      .filter(({ folder }) => seedFiles.some(({ path }) => isWithin(path, folder)))
      .sort((a, b) => depthOf(b.folder) - depthOf(a.folder) || b.file.size - a.file.size)
      .map(({ file }) => file);
  const [guides, tools] = [governing(GUIDE), [...governing(SHARED_SETTINGS), ...governing(TOOL_SETTINGS)]];
  const files = [...guides.slice(0, 1), ...tools.slice(0, 2), ...guides.slice(1), ...tools.slice(2)];
  return {
    label: "convention",
    most: 4,
    files,
    fit,
    evidence: new RegExp(`${STYLE_WORDS.source}|${TOOL_SECTION.source}`, "i"),
  };
}

function fit({ path, text, symbols }: FacetChunk): number {
  if (SHARED_SETTINGS.test(baseName(path))) return Number(TOOL_SECTION.test(text));
  if (!GUIDE.test(baseName(path))) return /\brules\b/.test(text) ? 1 : 0.3;
  if (symbols.some(({ name }) => STYLE_WORDS.test(name))) return 1;
  return STYLE_WORDS.test(text) ? 0.2 : 0.05;
}
