import { existsSync } from "node:fs";
import { join } from "node:path";
import { absolutePath, editorSettingsFolder } from "../config/places.js";
import type { ServerEntry } from "./config-format.js";
import { findOnPath, type Launch } from "./launch.js";
import type { ClientName } from "./names.js";

/** The absolute paths of a client's files, either for one project or for the user as a whole. */
interface Places {
  config: string;
  /** The client reads the first of these that exists. The last is the one to create. */
  instructions: string[];
}

export interface Client {
  /** The command whose presence on the PATH shows that the client is installed. */
  program: string;
  /** The key under which the client's config file lists MCP servers. */
  key: string;
  /** The folder of the user's settings. */
  folder(): string;
  inProject(root: string): Places;
  forUser(folder: string): Places;
  entry(launch: Launch, isGlobal: boolean): ServerEntry;
  /** What the user must do before the client will start a project's server. */
  approval: string;
}

const fromEnv = (variable: string, fallback: string): string =>
  absolutePath(process.env[variable] || fallback);

function placesIn(folder: string, config: string, ...instructions: string[]): Places {
  return { config: join(folder, config), instructions: instructions.map((name) => join(folder, name)) };
}

/** An editor may start a server in the user's home, so the arguments ask the editor to pass its open folder. */
function inOpenFolder({ command, args }: Launch): Launch {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: The editor replaces the variable.
  return { command, args: args.toSpliced(-1, 0, "-C", "${workspaceFolder}") };
}

export const CLIENTS: Readonly<Record<ClientName, Client>> = {
  claude: {
    program: "claude",
    key: "mcpServers",
    folder: () => fromEnv("CLAUDE_CONFIG_DIR", "~/.claude"),
    // AGENTS.md is the default, because a new CLAUDE.md would stop Claude Code from reading it.
    inProject: (root) => placesIn(root, ".mcp.json", "CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
    forUser: (folder) => ({
      config: join(fromEnv("CLAUDE_CONFIG_DIR", "~"), ".claude.json"),
      instructions: [join(folder, "CLAUDE.md")],
    }),
    entry: (launch) => ({ type: "stdio", ...launch }),
    approval: "approve the server when it asks",
  },
  codex: {
    program: "codex",
    key: "mcp_servers",
    folder: () => fromEnv("CODEX_HOME", "~/.codex"),
    inProject: (root) => placesIn(root, ".codex/config.toml", "AGENTS.override.md", "AGENTS.md"),
    forUser: (folder) => placesIn(folder, "config.toml", "AGENTS.override.md", "AGENTS.md"),
    entry: (launch) => launch,
    approval: "trust this folder when it asks",
  },
  cursor: {
    program: "cursor",
    key: "mcpServers",
    folder: () => absolutePath("~/.cursor"),
    inProject: (root) => placesIn(root, ".cursor/mcp.json", "AGENTS.md"),
    forUser: (folder) => placesIn(folder, "mcp.json"),
    entry: inOpenFolder,
    approval: "turn the server on in its MCP settings",
  },
  vscode: {
    program: "code",
    key: "servers",
    folder: () => join(editorSettingsFolder(), "Code", "User"),
    inProject: (root) => placesIn(root, ".vscode/mcp.json", ".github/copilot-instructions.md", "AGENTS.md"),
    forUser: (folder) => placesIn(folder, "mcp.json"),
    entry: (launch, isGlobal) => ({ type: "stdio", ...(isGlobal ? inOpenFolder(launch) : launch) }),
    approval: "trust the server when it asks",
  },
  gemini: {
    program: "gemini",
    key: "mcpServers",
    folder: () => join(fromEnv("GEMINI_CLI_HOME", "~"), ".gemini"),
    inProject: (root) => placesIn(root, ".gemini/settings.json", "GEMINI.md"),
    forUser: (folder) => placesIn(folder, "settings.json", "GEMINI.md"),
    entry: (launch) => launch,
    approval: "trust this folder when it asks",
  },
};

/** `root` is undefined for the user's own settings. */
export function placesOf(name: ClientName, root: string | undefined): Places {
  const client = CLIENTS[name];
  return root === undefined ? client.forUser(client.folder()) : client.inProject(root);
}

/** Whether the client is installed, or the project has a config file for it. */
export function isInUse(client: Client, root: string | undefined): boolean {
  const folder = client.folder();
  const signs = [folder, client.forUser(folder).config, ...(root ? [client.inProject(root).config] : [])];
  return signs.some((path) => existsSync(path)) || findOnPath(client.program) !== undefined;
}
