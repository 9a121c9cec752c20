import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { linkProblem, signIn } from "../api/session.js";
import { TextField } from "../parts/controls.js";
import { Failure } from "../parts/notices.js";
import { useStore } from "../state/store.js";

export function SignIn({ isWrong }: { isWrong: boolean }): ReactNode {
  const [text, setText] = useState("");
  const problem =
    useStore(linkProblem) ||
    (isWrong && "The server refused the token. It makes a new one each time it starts.");
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    // The user may paste the whole link.
    signIn(text.trim().replace(/^http.*#token=/, ""));
  };
  return (
    <main className="alone">
      <form className="card sign-in" onSubmit={submit}>
        <KeyRound />
        <h1>Sign in to repobrief</h1>
        <Failure error={problem} />
        <p className="muted">
          Follow the link that <code>repobrief serve</code> printed, or paste its token here. If you set{" "}
          <code>REPOBRIEF_TOKEN</code>, that is the one.
        </p>
        <TextField label="Token" type="password" required autoFocus value={text} onText={setText} />
        <button type="submit" className="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
