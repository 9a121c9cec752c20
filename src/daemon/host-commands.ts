import { defaultHome } from "../config/places.js";
import { messageOf } from "../core/errors.js";
import { Host } from "./host.js";
import { currentSetup } from "./setup.js";
import type { Supervisor } from "./supervisor.js";

const CHECK_MS = 1000;

/** Makes `serve` the resident process. If it loses that role, it takes it back as soon as the role is free. */
export async function hostCommands(
  supervisor: Supervisor,
  warn: (message: string) => void,
): Promise<{ stopAsked: Promise<void>; close(): void }> {
  let onStop = (): void => undefined;
  const stopAsked = new Promise<void>((resolve) => {
    onStop = resolve;
  });
  const host = new Host({ home: defaultHome(), setup: currentSetup(), isServer: true, supervisor, onStop });
  let [timer, isClosed]: [NodeJS.Timeout | undefined, boolean] = [undefined, false];
  const hold = async (): Promise<void> => {
    try {
      if (!host.isReachable) await host.open();
      if (!isClosed) timer = setTimeout(hold, CHECK_MS);
    } catch (error) {
      host.close();
      warn(`Commands will not use this server, and so will be slower: ${messageOf(error)}.`);
    }
  };
  await hold();
  return {
    stopAsked,
    close(): void {
      isClosed = true;
      clearTimeout(timer);
      host.close();
    },
  };
}
