// These names are separate from `clients.ts`, so that --help need not load that.

export const CLIENT_NAMES = ["claude", "codex", "cursor", "vscode", "gemini"] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

export const CLIENT_TITLES: Readonly<Record<ClientName, string>> = {
  claude: "Claude Code",
  codex: "Codex",
  cursor: "Cursor",
  vscode: "VS Code",
  gemini: "Gemini CLI",
};
