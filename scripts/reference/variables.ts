import { codeList, table } from "./markdown.js";

/** Variables have no schema, so they are listed here. A test fails if the source reads a `REPOBRIEF_` variable that is missing. */
const VARIABLES: Record<string, string> = {
  REPOBRIEF_HOME:
    "The [folder](install.md#where-things-are-stored) for indexes, caches and models. When set, it also holds what you save.",
  REPOBRIEF_SETTINGS: "The path of your own [settings file](settings.md).",
  REPOBRIEF_BACKGROUND:
    "`off` stops commands from using the resident process, and from indexing after they answer. `on` overrides `CI`.",
  CI: "When set, commands behave as with `REPOBRIEF_BACKGROUND=off`.",
  REPOBRIEF_TOKEN: "The token of [`serve`](http.md). The default is a new token at each start.",
  REPOBRIEF_DEBUG: "When set, an error is printed with its stack trace.",
  NO_COLOR: "When set, messages have no colour.",
  REPOBRIEF_EMBEDDER: "Overrides the setting `embedding.embedder`.",
  REPOBRIEF_EMBEDDER_URL: "Overrides `embedding.url`.",
  REPOBRIEF_EMBEDDER_DIMENSIONS: "Overrides `embedding.dimensions`.",
  REPOBRIEF_EMBEDDER_MAX_TOKENS: "Overrides `embedding.maxTokens`.",
  REPOBRIEF_EMBEDDER_KEY: "The API key of a remote embedder.",
  OPENAI_API_KEY: "The API key for an embedder at OpenAI's own address, or on this machine.",
  "GEMINI_API_KEY GOOGLE_API_KEY": "The API key for an embedder at Google's own address, or on this machine.",
  REPOBRIEF_RERANKER: "Overrides `reranking.reranker`.",
  REPOBRIEF_RERANKER_URL: "Overrides `reranking.url`.",
  REPOBRIEF_RERANKER_KEY: "The API key of a remote reranker.",
  "HF_ENDPOINT HF_TOKEN": "The address of the Hugging Face hub that local models come from, and its token.",
  HF_HUB_OFFLINE: "`1` forbids downloading a model.",
  HF_HUB_DOWNLOAD_TIMEOUT: "How many seconds to wait for the hub.",
  "GH_TOKEN GITHUB_TOKEN": "The token for reading GitHub issues.",
  "REPOBRIEF_GITHUB_URL GITHUB_API_URL":
    "GitHub's API, such as `https://HOST/api/v3`. The default is `https://api.github.com`.",
  REPOBRIEF_TEAM_URL: "The addresses of the [team index](team.md)'s nodes, separated by commas.",
  "REPOBRIEF_TEAM_USER REPOBRIEF_TEAM_PASSWORD": "Basic authentication for the team index.",
  REPOBRIEF_TEAM_TOKEN: "A bearer token, instead of a user and a password.",
  REPOBRIEF_TEAM_CA: "The certificate authority to trust, as PEM text or the path of a PEM file.",
  "REPOBRIEF_TEAM_CERT REPOBRIEF_TEAM_KEY": "A client certificate and its key, in the same forms.",
  REPOBRIEF_TEAM_INDEX: "The prefix of the indexes' names. The default is `repobrief`.",
  REPOBRIEF_TEAM_SHARDS: "The number of shards that the first push creates. The default is 3.",
  "HTTPS_PROXY HTTP_PROXY NO_PROXY": "The proxy for outgoing requests, and the hosts that bypass it.",
};

export function variableSections(): string[] {
  const rows = Object.entries(VARIABLES).map(([names, meaning]) => [codeList(names.split(" ")), meaning]);
  return ["## Environment variables", table(["Variable", "Meaning"], rows)];
}
