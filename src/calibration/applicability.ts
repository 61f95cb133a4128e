// Whether a calibration applies to a capture. Each check returns the cause if it does not.
import type { BenchModel, CalibrationFeatures, CalibrationFit, EyeFeatures } from "../core/calibration.ts";
import { PAM_FORMATS } from "../core/parameters.ts";
import { getLabel } from "../core/quantities.ts";
import { getSettingInfo, type SettingName } from "../core/settings.ts";
import { mean, sum } from "../dsp/statistics.ts";
import type { BenchPredictor } from "./benchPredictor.ts";
import { AXES, type Axis } from "./coordinates.ts";
import { SHAPE_FEATURE_COUNT } from "./descriptor.ts";
import { inferLink, type Posterior } from "./inversion.ts";

/** A capture whose inputs have a larger rms z-score is outside the labeled set. */
const MAX_RMS_Z_SCORE = 3;
/** The network's output may exceed its labeled range by this fraction of it, or by `MIN_MARGINS` if that is more. */
const MAX_EXTRAPOLATION = 0.3;
const MIN_MARGINS: Record<Axis, number> = { shapingRate: 0.08, rollOff: 0.15, osnrDb: 3, cdPsNm: 50 };
const MIN_LABELED_FORMAT_PROBABILITY = 0.1;
/** A chi-squared variable with two degrees of freedom, one for each position feature, exceeds this once in 1,000. */
const MAX_POSITION_EXCESS = 14;

const UNLIKE = "this capture is unlike those that it was fitted to";
const OTHER_FORMAT = `${UNLIKE} (none of them has its format).`;
const SCREEN_CHANGE =
  "eye's height or position on the screen has changed. Restore the vertical scale, the offset and the optical power, or calibrate again.";
const describeRange = (axis: Axis) => `${UNLIKE} (${getLabel(axis)} is outside the labeled range).`;

export function findChangedSetting(fit: CalibrationFit, { conditions }: CalibrationFeatures): string | undefined {
  const name = Object.keys(fit.conditions).find(
    (key) => conditions?.[key] !== fit.conditions[key] && key in conditions!,
  );
  return (
    name && `the setting "${getSettingInfo(name as SettingName).label}" differs from that of the labeled captures.`
  );
}

/** The network's probability of each format that has no label, and 0 for the others. */
export function getUnlabeledProbabilities({ formats }: BenchModel, { formatProbabilities }: EyeFeatures): number[] {
  return formatProbabilities.map((probability, i) => (formats.includes(PAM_FORMATS[i]) ? 0 : probability));
}

/** Inverts the bench model. Returns the `cause` if that does not explain the eye, and a `note` if only its shape is used. */
export function matchBenchModel(
  predictor: BenchPredictor,
  maxMisfit: number,
  features: EyeFeatures,
): { posterior?: Posterior; cause?: string; note?: string } {
  if (1 - sum(getUnlabeledProbabilities(predictor.model, features)) < MIN_LABELED_FORMAT_PROBABILITY) {
    return { cause: OTHER_FORMAT };
  }
  const isExplained = ({ misfit, positions }: Posterior) => misfit <= maxMisfit && !positions.includes("outside");
  const posterior = inferLink(predictor, features);
  const featureCount = features.descriptor!.length;
  const byShape = featureCount > SHAPE_FEATURE_COUNT ? inferLink(predictor, features, SHAPE_FEATURE_COUNT) : undefined;
  if (byShape && isExplained(byShape)) {
    if (!isExplained(posterior)) return { cause: `the ${SCREEN_CHANGE}` };
    // A small change of scale is absorbed by a wrong link, and shows only as this excess over the shape's own misfit.
    const excess =
      (posterior.misfit * featureCount - byShape.misfit * SHAPE_FEATURE_COUNT) / Math.max(1, byShape.misfit);
    if (excess > MAX_POSITION_EXCESS) {
      return { posterior: byShape, note: `The calibration uses only the eye's shape, since the ${SCREEN_CHANGE}` };
    }
  }
  if (isExplained(posterior)) return { posterior };
  const outsideIndex = posterior.positions.indexOf("outside");
  return { cause: outsideIndex < 0 ? `${UNLIKE}.` : describeRange(AXES[outsideIndex]) };
}

/** For a calibration that only corrects the network, whose inputs must resemble those of the labeled captures. */
export function checkNetworkOutputs(
  fit: CalibrationFit,
  features: CalibrationFeatures,
  row: number[],
): string | undefined {
  const outside = AXES.find((axis) => {
    const [range, feature] = [fit.parameters[axis]?.networkRange, features.parameters[axis]];
    if (!range || !feature) return false;
    const margin = Math.max(MIN_MARGINS[axis], MAX_EXTRAPOLATION * (range[1] - range[0]));
    return feature.value < range[0] - margin || feature.value > range[1] + margin;
  });
  if (outside) return describeRange(outside);
  const isOtherFormat =
    features.kind === "eye" &&
    sum(fit.formats.map((format) => features.formatProbabilities[PAM_FORMATS.indexOf(format)])) <
      MIN_LABELED_FORMAT_PROBABILITY;
  if (isOtherFormat) return OTHER_FORMAT;
  return Math.sqrt(mean(row.slice(1).map((zScore) => zScore * zScore))) > MAX_RMS_Z_SCORE ? `${UNLIKE}.` : undefined;
}
