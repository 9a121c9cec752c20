import { onTestFinished, vi } from "vitest";

const NETWORK = /^(HF_.*|(https?|no)_proxy|(OPENAI|GEMINI|GOOGLE)_API_KEY|REPOBRIEF_\w+_KEY)$/i;

/** For this test, these are the only keys, proxies and hub settings, whatever the developer has set. */
export function networkEnvironment(variables: Record<string, string> = {}) {
  for (const name of Object.keys(process.env)) if (NETWORK.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}
