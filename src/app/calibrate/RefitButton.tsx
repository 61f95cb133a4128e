import type { Settings } from "../../core/settings.ts";
import type { CaptureExample } from "../evaluate/examples.ts";
import { reportError } from "../stores/notices.ts";
import { formatCount } from "../ui/formatting.ts";
import { FitButton } from "./FitButton.tsx";
import { getCalibrationKey, refitCalibration } from "./refit.ts";

/** `settings` must have a calibration. */
export function RefitButton({ settings, examples }: { settings: Settings; examples: CaptureExample[] }) {
  return (
    <FitButton
      fitKey={getCalibrationKey(settings.calibration!)}
      className="button primary small"
      onStart={() => refitCalibration(settings, examples).catch(reportError)}
    >
      Refit to {formatCount(examples.length, "labeled capture")}
    </FitButton>
  );
}
