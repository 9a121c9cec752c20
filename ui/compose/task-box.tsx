import type { ReactNode } from "react";
import { FORMAT_NAMES, PHASE_NAMES } from "../../src/config/names.js";
import { Picker, TextField } from "../parts/controls.js";
import { compact } from "../parts/wording.js";
import { edit, useRoute } from "../state/route.js";
import { ScopeFields } from "../team/scope-fields.js";

const BUDGETS = ["8k", "16k", "32k", "64k", "128k"];

export function TaskBox({ usualBudget }: { usualBudget: number | undefined }): ReactNode {
  const { task, phase, budget, format } = useRoute();
  const usual = usualBudget === undefined ? "Default" : compact(usualBudget);
  return (
    <>
      <div className="field">
        <label htmlFor="task">Task</label>
        <textarea
          id="task"
          rows={3}
          placeholder="What is the code for? A question, a change, an error or a whole issue."
          value={task}
          onChange={({ target }) => edit({ task: target.value, overview: "" })}
        />
      </div>
      <div className="options">
        <ScopeFields />
        <Picker
          label="Phase"
          blank="None"
          options={PHASE_NAMES}
          value={phase}
          onChange={(value) => edit({ phase: value })}
        />
        <Picker
          label="Format"
          blank="Default"
          options={FORMAT_NAMES}
          value={format}
          onChange={(value) => edit({ format: value })}
        />
        <div className="budget-field">
          <TextField
            label="Budget"
            placeholder={usual}
            value={budget}
            onText={(text) => edit({ budget: text })}
          />
          <fieldset className="segments" aria-label="Usual budgets">
            {BUDGETS.map((each) => (
              <button
                key={each}
                type="button"
                aria-pressed={each === (budget || usual)}
                onClick={() => edit({ budget: each })}
              >
                {each}
              </button>
            ))}
          </fieldset>
        </div>
      </div>
    </>
  );
}
