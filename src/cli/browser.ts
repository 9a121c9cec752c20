import { messageOf } from "../core/errors.js";

/**
 * Opens a link in the browser. A machine may have no desktop, so a failure is only a warning, which may come after this
 * returns.
 */
export async function openBrowser(link: string, warn: (message: string) => void): Promise<void> {
  const fail = (cause: string): void =>
    warn(`No browser could be opened (${cause}). Open the page yourself.`);
  try {
    const opener = await (await import("open")).default(link);
    const onExit = (code: number | null): void => {
      if (code) fail(`the opener exited with code ${code}`);
    };
    if (opener.exitCode === null) opener.once("exit", onExit);
    else onExit(opener.exitCode);
  } catch (error) {
    fail(messageOf(error));
  }
}
