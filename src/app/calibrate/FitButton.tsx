import type { ReactNode } from "react";
import { cancelFit, useRunningFits } from "./fit.ts";

interface Props {
  /** The key of the fit in `useRunningFits`. */
  fitKey: string;
  className: string;
  isDisabled?: boolean;
  onStart(): void;
  children: ReactNode;
}

/** Starts a fit. While the fit runs, the same button cancels it, so that it keeps the focus. */
export function FitButton({ fitKey, className, isDisabled, onStart, children }: Props) {
  const running = useRunningFits((fits) => fits[fitKey]);
  return (
    <>
      <button
        className={running ? className.replace("primary", "") : className}
        disabled={isDisabled && !running}
        onClick={running ? () => cancelFit(fitKey) : onStart}
      >
        {running ? "Cancel the fit" : children}
      </button>
      {running && (
        <>
          <progress aria-label="Fitting" value={running.fraction} />
          <span className="muted small">
            {running.stage}, {Math.floor(100 * running.fraction)}%
          </span>
        </>
      )}
    </>
  );
}
