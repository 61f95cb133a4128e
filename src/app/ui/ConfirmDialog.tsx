import { useEffect, useId, useRef } from "react";

interface Props {
  title: string;
  text: string;
  confirmLabel: string;
  onConfirm(): void;
  /** Called after `onConfirm` too. */
  onClose(): void;
}

/** A modal dialog that is open while it is mounted. Cancel has the initial focus. */
export function ConfirmDialog({ title, text, confirmLabel, onConfirm, onClose }: Props) {
  const id = useId();
  const dialogRef = useRef<HTMLDialogElement>(null);
  useEffect(() => dialogRef.current!.showModal(), []);
  return (
    <dialog ref={dialogRef} className="confirm-dialog" role="alertdialog" aria-labelledby={id} onClose={onClose}>
      <form method="dialog" className="stack">
        <h2 id={id}>{title}</h2>
        <p>{text}</p>
        <div className="row">
          <button className="button">Cancel</button>
          <button className="button primary" onClick={onConfirm}>
            {confirmLabel}
          </button>
        </div>
      </form>
    </dialog>
  );
}
