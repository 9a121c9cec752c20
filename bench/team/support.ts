export const COMMITTER = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];

/** Asks OpenSearch itself. */
export async function ask<Reply>(url: string, path: string, method = "GET"): Promise<Reply> {
  const response = await fetch(url + path, { method });
  if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
  return (await response.json()) as Reply;
}
