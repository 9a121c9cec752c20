import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from "react";
import { createPortal } from "react-dom";

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: { icon: LucideIcon; label: string } & ComponentProps<"button">): ReactNode {
  return (
    <button type="button" className="icon" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

interface PickerProps {
  label: string;
  value: string;
  /** The label of the empty value. */
  blank: string;
  options: readonly string[];
  onChange(value: string): void;
}

export function Picker({ label, value, blank, options, onChange }: PickerProps): ReactNode {
  const id = useId();
  // The URL can hold any value. An unknown value is listed too, so that the user sees what the server refuses.
  const all = value === "" || options.includes(value) ? options : [...options, value];
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={({ target }) => onChange(target.value)}>
        <option value="">{blank}</option>
        {all.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </div>
  );
}

export function TextField({
  label,
  onText,
  ...rest
}: { label: string; onText(text: string): void } & ComponentProps<"input">): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        autoComplete="off"
        spellCheck={false}
        onChange={({ target }) => onText(target.value)}
        {...rest}
      />
    </div>
  );
}

/** A modal dialog that is open while it is rendered. It traps the focus, and returns it when it closes. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, [dialog]);
  // A portal keeps the styles and clipping of the surrounding pane away from the dialog.
  return createPortal(
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>,
    document.body,
  );
}

interface ConfirmProps {
  title: string;
  action: string;
  onConfirm(): void;
  onClose(): void;
  children: ReactNode;
}

export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  const confirm = (): void => {
    onClose();
    onConfirm();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <div className="dialog-actions">
        <button type="button" onClick={onClose}>
          Cancel
        </button>
        <button type="button" className="danger" onClick={confirm}>
          {action}
        </button>
      </div>
    </Dialog>
  );
}

/** A decorative bar. The number is always beside it as text. */
export function Bar({ share }: { share: number }): ReactNode {
  return (
    <span className="bar">
      <span style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
