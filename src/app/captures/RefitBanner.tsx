import { MIN_CALIBRATION_CAPTURES } from "../../core/calibration.ts";
import { isPaperModel } from "../../core/models.ts";
import { isCalibrationOutdated, selectRefitExamples } from "../calibrate/refit.ts";
import { RefitButton } from "../calibrate/RefitButton.tsx";
import { listLabeledExamples } from "../evaluate/examples.ts";
import { useCaptures } from "../stores/captures.ts";
import { Banner } from "./Banner.tsx";
import type { ViewProps } from "./editing.ts";

const TEXT = "The calibration was fitted by another version of Lightbench, and needs refitting.";

function RefitOffer({ capture, settings }: ViewProps) {
  const captures = useCaptures((state) => state.captures);
  const examples = selectRefitExamples(listLabeledExamples(captures), settings, capture.origin === "simulator");
  if (examples.length < MIN_CALIBRATION_CAPTURES) {
    return (
      <Banner kind="Calibration" text={TEXT} hint="Select or add its labeled captures to refit it.">
        <a className="button" href="#/calibrate">
          Open Calibrate
        </a>
      </Banner>
    );
  }
  return (
    <Banner kind="Calibration" text={TEXT}>
      <RefitButton settings={settings} examples={examples} />
    </Banner>
  );
}

/** Offers to refit a calibration for this kind of capture that is no longer applied. */
export function RefitBanner(view: ViewProps) {
  const { calibration, model } = view.settings;
  const isOutdated = calibration && calibration.kind === view.result.kind && isCalibrationOutdated(calibration);
  return isOutdated && !isPaperModel(model) ? <RefitOffer {...view} /> : null;
}
