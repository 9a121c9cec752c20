import { messageOf } from "../core/errors.js";

/** A machine without a desktop is no reason to stop, so a failure is a warning. It may come after this has returned. */
export async function openBrowser(link: string, warn: (message: string) => void): Promise<void> {
  const fail = (cause: string): void =>
    warn(`No browser could be opened (${cause}). Open the page yourself.`);
  try {
    const opener = await (await import("open")).default(link);
    const judge = (code: number | null): void => {
      if (code) fail(`the opener exited with code ${code}`);
    };
    if (opener.exitCode === null) opener.once("exit", judge);
    else judge(opener.exitCode);
  } catch (error) {
    fail(messageOf(error));
  }
}
