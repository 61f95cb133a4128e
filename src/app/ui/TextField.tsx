import { useId, useState } from "react";
import { InputError } from "../../core/errors.ts";
import { showNotice } from "../stores/notices.ts";
import { useFlushOnLeave } from "./useFlushOnLeave.ts";

interface Props {
  label: string;
  unit?: string;
  placeholder?: string;
  value: string;
  /**
   * Called on Enter, on blur, on unmounting and before the page unloads. The message of an `InputError` that it throws is
   * shown under the field.
   */
  onCommit(text: string): void;
}

export function TextField({ label, unit, placeholder, value, onCommit }: Props) {
  const id = useId();
  const [draft, setDraft] = useState<string>();
  const [error, setError] = useState<string>();

  /** Returns the error message if `onCommit` rejects the draft. */
  function commitDraft(): string | undefined {
    try {
      if (draft !== undefined && draft !== value) onCommit(draft);
      resetDraft();
      return undefined;
    } catch (thrown) {
      if (!(thrown instanceof InputError)) throw thrown;
      setError(thrown.message);
      return thrown.message;
    }
  }

  function resetDraft() {
    setDraft(undefined);
    setError(undefined);
  }

  useFlushOnLeave(() => {
    const message = commitDraft();
    if (message) showNotice(`${label}: “${draft}” was not applied. ${message}`, { severity: "error" });
  });

  return (
    <div className="field">
      <label htmlFor={id}>{unit ? `${label} (${unit})` : label}</label>
      <input
        id={id}
        value={draft ?? value}
        placeholder={placeholder}
        autoComplete="off"
        aria-invalid={!!error}
        aria-describedby={error && `${id}-error`}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={commitDraft}
        onKeyDown={({ key }) => (key === "Enter" ? commitDraft() : key === "Escape" && resetDraft())}
      />
      {error && (
        <small id={`${id}-error`} role="alert">
          {error}
        </small>
      )}
    </div>
  );
}
