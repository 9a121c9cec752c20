import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Notice } from "../../src/core/notice.js";
import { RemedyButton } from "../parts/notices.js";
import { escapeControls } from "../parts/wording.js";
import { choose } from "../state/draft.js";
import { choiceOf, useFollowed } from "../state/followed.js";
import { useRoute } from "../state/route.js";
import { remove } from "../state/selection.js";

/** Recognises the warnings that `DoubtfulChoices` shows in its own way. */
export function isAboutChoices({ code }: Notice): boolean {
  return code === "doubtful_choice";
}

/** Lists the choices whose code is gone or has been rewritten. */
export function DoubtfulChoices(): ReactNode {
  const { choices } = useRoute();
  const { followed = [] } = useFollowed(choices);
  const lines = choices.flatMap((choice, at) => {
    const now = followed[at];
    if (!now || now.state === "found" || choice.mode === "auto") return [];
    const keep = (): void => choose((all) => all.map((each) => (each === choice ? choiceOf(now) : each)));
    const text =
      now.state === "gone"
        ? `${choice.path} ${now.reason}.`
        : `The code that you chose at ${choice.path} was rewritten. The prompt has ${now.path} in its place.`;
    return (
      <p key={choice.path}>
        {escapeControls(text)}{" "}
        {now.state === "changed" && <RemedyButton remedy={{ label: "Keep", act: keep }} />}
        <RemedyButton remedy={{ label: "Remove", act: () => remove(choice.path) }} />
      </p>
    );
  });
  if (lines.length === 0) return null;
  return (
    <section className="notice warning" aria-label="Choices to check">
      <TriangleAlert />
      <div>{lines}</div>
    </section>
  );
}
