import { CircleAlert, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { describeError, isMistake } from "../api/client.js";

/** Messages mark commands as Markdown does. */
export function Message({ text }: { text: string }): ReactNode {
  return (
    <span className="message">
      {Array.from(text.matchAll(/`([^`]+)`|`?[^`]+|`/g), ({ 0: all, 1: code, index }) =>
        code ? <code key={index}>{code}</code> : all,
      )}
    </span>
  );
}

export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }): ReactNode {
  if (!error) return null;
  return (
    <div className="notice failure" role="alert">
      <CircleAlert />
      <Message text={describeError(error)} />
      {retry && !isMistake(error) && (
        <button type="button" onClick={() => retry()}>
          Try again
        </button>
      )}
    </div>
  );
}

const WARNINGS_SHOWN = 2;

export function Warnings({ warnings = [] }: { warnings: readonly string[] | undefined }): ReactNode {
  if (warnings.length === 0) return null;
  const lines = warnings.map((text) => (
    <p key={text}>
      <Message text={text} />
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
