import { CircleAlert, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Notice } from "../../src/core/notice.js";
import { isBadRequest, isUnreachable, noticeOf } from "../api/client.js";
import type { Remedy } from "../state/news.js";
import { inPageWords } from "./messages.js";
import { remedyFor } from "./remedies.js";

/** Shows a message, with text in backticks as code. */
export function Message({ text }: { text: string }): ReactNode {
  return (
    <span className="message">
      {Array.from(text.matchAll(/`([^`]+)`|`?[^`]+|`/g), ({ 0: all, 1: code, index }) =>
        code ? <code key={index}>{code}</code> : all,
      )}
    </span>
  );
}

export function RemedyButton({ remedy }: { remedy: Remedy | undefined }): ReactNode {
  return (
    remedy && (
      <button type="button" className="link remedy" onClick={() => remedy.act()}>
        {remedy.label}
      </button>
    )
  );
}

function Alert({ text, remedy }: { text: string; remedy: Remedy | undefined }): ReactNode {
  return (
    <div className="notice failure" role="alert">
      <CircleAlert />
      <Message text={text} />
      {remedy && (
        <button type="button" onClick={() => remedy.act()}>
          {remedy.label}
        </button>
      )}
    </div>
  );
}

/** Shows a failed query. The page repeats every query by itself when a lost server is back. */
export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }): ReactNode {
  if (!error) return null;
  const notice = isUnreachable(error)
    ? { message: "The server does not answer. This is tried again when it is back." }
    : noticeOf(error);
  const again = retry && !isBadRequest(error) ? { label: "Try again", act: retry } : undefined;
  return <Alert text={inPageWords(notice)} remedy={remedyFor(notice.remedy) ?? again} />;
}

/** Shows a failed action, which the page never repeats by itself. `what` says what was not done. */
export function NotDone<Input>({
  what,
  action: { error, variables, mutate },
}: {
  what: string;
  action: { error: Error | null; variables: Input | undefined; mutate(input: Input): void };
}): ReactNode {
  if (!error) return null;
  if (!isUnreachable(error))
    return <Alert text={`${what} ${inPageWords(noticeOf(error))}`} remedy={undefined} />;
  const again = { label: "Try again", act: (): void => mutate(variables as Input) };
  return <Alert text={`${what} The server did not answer.`} remedy={again} />;
}

const WARNINGS_SHOWN = 2;

/** Shows an answer's warnings. `maxTokens` is that answer's budget. */
export function Warnings({
  notices,
  maxTokens,
}: {
  notices: readonly Notice[];
  maxTokens?: number;
}): ReactNode {
  if (notices.length === 0) return null;
  const lines = notices.map((notice) => (
    <p key={notice.message}>
      <Message text={inPageWords(notice)} /> <RemedyButton remedy={remedyFor(notice.remedy, maxTokens)} />
    </p>
  ));
  return (
    <div className="notice warning">
      <TriangleAlert />
      <div>
        {lines.slice(0, WARNINGS_SHOWN)}
        {lines.length > WARNINGS_SHOWN && (
          <details>
            <summary>{lines.length - WARNINGS_SHOWN} more</summary>
            {lines.slice(WARNINGS_SHOWN)}
          </details>
        )}
      </div>
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} />
      <p className="empty-title">{title}</p>
      {children}
    </div>
  );
}

export function Loading({ title }: { title: string }): ReactNode {
  return (
    <div role="status">
      <Empty icon={LoaderCircle} title={title} />
    </div>
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spin" />;
}
