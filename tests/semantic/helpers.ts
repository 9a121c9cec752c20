import { onTestFinished, vi } from "vitest";
import { geminiStandIn, openAiStandIn } from "../support/stand-ins/embedders.js";
import { writeTinyModel2Vec } from "../support/tiny-models.js";
import { tempFolder } from "../support/workspace.js";

export function useEnvironment(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export const SYNONYMS = [
  ["header", "navigation", "banner"],
  ["invoice", "bill", "receipt"],
  ["retry", "again"],
  ["cart", "basket"],
  ["footer", "bottom"],
];

/** A local model for which only the words of `SYNONYMS` mean anything. */
export function useSynonyms(synonyms = SYNONYMS) {
  const model = writeTinyModel2Vec(tempFolder(), synonyms);
  useEnvironment({ REPOBRIEF_EMBEDDER: `local:${model}` });
  return model;
}

export async function useRemote(provider = "openai", options = {}) {
  const server = await (provider === "openai" ? openAiStandIn : geminiStandIn)({
    dimensions: 64,
    ...options,
  });
  const model = provider === "openai" ? "a" : "gemini-embedding-2";
  useEnvironment({ REPOBRIEF_EMBEDDER: `${provider}:${model}`, REPOBRIEF_EMBEDDER_URL: server.url });
  return server;
}

export const SITE = {
  "src/header.tsx": "export function Top() {\n  return <header>the header</header>;\n}\n",
  "src/footer.tsx": "export function Low() {\n  return <footer>the footer</footer>;\n}\n",
  "src/pay/invoice.ts": "export function total(invoice) {\n  return invoice.sum;\n}\n",
  "src/pay/shape.ts": "export interface Paid {\n  receipt: string;\n  cart: string;\n}\n",
  "src/retry.ts": "export function run(retry) {\n  return retry();\n}\n",
};

/** Files of one chunk each, all different. */
export function distinctFiles(count: number) {
  const file = (at: number) => [`f${at}.ts`, `export function step${at}() {\n  return "word${at}";\n}\n`];
  return Object.fromEntries(Array.from({ length: count }, (_, at) => file(at)));
}

export const pathsOf = ({ results }) => results.map(({ path }) => path);
