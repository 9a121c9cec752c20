import { FileText } from "lucide-react";
import { createElement, type ReactNode, useRef } from "react";
import { MODES, type Mode } from "../../src/core/choices.js";
import { noticesOf } from "../../src/core/notice.js";
import { useWorkspace } from "../api/client.js";
import { Confidence } from "../parts/assessment.js";
import { Empty, Failure, Loading, Spinner, Warnings } from "../parts/notices.js";
import { MODE_LABELS } from "../state/choices.js";
import { currentRoute, edit } from "../state/route.js";
import { RepoPicker } from "../team/repo-picker.js";
import { useIsOfTeam } from "../team/scope.js";
import { Actions } from "./actions.js";
import { Budget } from "./budget.js";
import { commandFor } from "./command.js";
import { Contents } from "./contents.js";
import { DoubtfulChoices, isAboutChoices } from "./doubtful-choices.js";
import { Prompt, type PromptHandle } from "./prompt.js";
import { isAboutSecrets, Redactions } from "./redactions.js";
import { SelectionBar } from "./selection-bar.js";
import { TaskBox } from "./task-box.js";
import { FileTree } from "./tree/file-tree.js";
import { MODE_ICONS } from "./tree/tree-row.js";
import { usePreview } from "./use-preview.js";

export function ComposeView(): ReactNode {
  const { isWanted, preview, isBehind, error, retry, text } = usePreview();
  const [workspace, isOfTeam] = [useWorkspace(), useIsOfTeam()];
  const notices = noticesOf(preview).filter(
    (each) => !isAboutSecrets(each) && (isOfTeam || !isAboutChoices(each)),
  );
  const prompt = useRef<PromptHandle>(null);
  return (
    <div className="compose">
      <section className="pane task" aria-label="Task and budget">
        <TaskBox usualBudget={preview?.maxTokens} />
        <Failure error={error} retry={retry} />
        {preview && <Budget preview={preview} />}
      </section>

      <section className="pane files" aria-label="Files">
        {isOfTeam ? <RepoPicker /> : <FileTree preview={preview} />}
        <SelectionBar />
      </section>

      <section className="pane contents" aria-label="What is in the prompt">
        <DoubtfulChoices />
        <Warnings notices={notices} maxTokens={preview?.maxTokens} />
        {preview && <Contents preview={preview} onShow={(offset) => prompt.current?.show(offset)} />}
        {!isWanted && !isOfTeam && <Guide />}
      </section>

      <section className="pane output" aria-label="Prompt" aria-busy={isBehind}>
        <div className="pane-head">
          <h2>Prompt</h2>
          {isBehind && <Spinner />}
          <Actions isWanted={isWanted} text={text} command={() => commandFor(workspace, currentRoute())} />
        </div>
        <Confidence confidence={preview?.confidence} unmatched={preview?.unmatched} />
        {preview && <Redactions preview={preview} canLeaveOut />}
        {preview && <Prompt ref={prompt} preview={preview} />}
        {!preview && isWanted && !error && <Loading title="Choosing the code…" />}
        {!preview && error && <Empty icon={FileText} title="No prompt could be made" />}
        {!isWanted && (
          <Empty icon={FileText} title="The prompt appears here">
            <p>
              {isOfTeam
                ? "Describe a task, to draw on all the repositories or on those that you tick. For a first look at those:"
                : "Describe a task, or choose some files. For a first look at the repository:"}
            </p>
            <button type="button" onClick={() => edit({ overview: "1" })}>
              Pack an overview
            </button>
          </Empty>
        )}
      </section>
    </div>
  );
}

const MEANINGS: Readonly<Record<Mode, string>> = {
  auto: "There as far as the task needs it",
  full: "There whole, if the budget allows",
  map: "There as signatures only",
  off: "Left out, even of the file map",
};

function Guide(): ReactNode {
  return (
    <div className="guide">
      <h2 className="heading">In the tree, set any file or folder to</h2>
      <dl className="facts">
        {MODES.map((mode) => (
          <div key={mode}>
            <dt>
              <span className={`tag ${mode}`}>
                {createElement(MODE_ICONS[mode])} {MODE_LABELS[mode]}
              </span>
            </dt>
            <dd>{MEANINGS[mode]}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
