import { useMutation } from "@tanstack/react-query";
import { Check, Copy, Download, Terminal } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { COMMAND_KEY, useKeys } from "../parts/keys.js";
import { NotDone } from "../parts/notices.js";

const DONE_MS = 2000;
const EXTENSIONS: Readonly<Record<string, string>> = { "<": "xml", "#": "md" };

/** Takes a promise, because Safari lets a page write to the clipboard only during the click itself. */
async function copy(text: Promise<string>): Promise<void> {
  if (isSecureContext) {
    const blob = text.then((value) => new Blob([value], { type: "text/plain" }));
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    return;
  }
  // A page served over plain HTTP from another machine has no clipboard API, only `execCommand`.
  const value = await text;
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", value);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!isCopied) throw new Error("The browser did not let the page copy. Use Download instead.");
}

function download(text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = `prompt.${EXTENSIONS[text.charAt(0)] ?? "txt"}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

interface Props {
  isWanted: boolean;
  text(): Promise<string>;
  command(): string;
}

export function Actions({ isWanted, text, command }: Props): ReactNode {
  const actions = {
    prompt: () => copy(text()),
    command: () => copy(Promise.resolve(command())),
    download: async () => download(await text()),
  };
  const action = useMutation({
    mutationFn: (name: keyof typeof actions) => actions[name](),
  });
  const { mutate, reset, variables, isSuccess } = action;
  useEffect(() => {
    const timer = isSuccess ? setTimeout(reset, DONE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isSuccess, reset]);
  useKeys(({ key, ctrlKey, metaKey }) => {
    const isShortcut = isWanted && key === "Enter" && (ctrlKey || metaKey);
    if (isShortcut) mutate("prompt");
    return isShortcut;
  });
  const done = isSuccess && variables;
  return (
    <>
      <div className="actions">
        <button type="button" disabled={!isWanted} onClick={() => mutate("command")}>
          {done === "command" ? <Check /> : <Terminal />} Copy as command
        </button>
        <button type="button" disabled={!isWanted} onClick={() => mutate("download")}>
          <Download /> <span className="roomy">Download</span>
        </button>
        <button
          type="button"
          className="primary"
          disabled={!isWanted}
          title={`${COMMAND_KEY}+Enter`}
          onClick={() => mutate("prompt")}
        >
          {done === "prompt" ? <Check /> : <Copy />} Copy
        </button>
      </div>
      <span className="unseen" role="status">
        {done && done !== "download" && `Copied the ${done}.`}
      </span>
      <NotDone
        what={variables === "download" ? "Nothing was downloaded." : "Nothing was copied."}
        action={action}
      />
    </>
  );
}
