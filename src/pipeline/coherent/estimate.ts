import { applyCalibration } from "../../calibration/apply.ts";
import { completeFeatures } from "../../calibration/inputs.ts";
import { getShapingRate } from "../../coherent/formats.ts";
import { isPaperModel } from "../../core/models.ts";
import { QAM_FORMATS } from "../../core/parameters.ts";
import type { CandidateEstimates } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import { computeVariance, mean } from "../../dsp/statistics.ts";
import { createFormatEstimate, createNormalEstimate } from "../../inference/estimates.ts";
import { coherentEstimator } from "../../inference/osnr/estimator.ts";
import { addTimeBaseError } from "../timeBase.ts";
import { type ValidatedInference, validateEstimates } from "../validate.ts";
import { isRateMeasurable, listCoherentRules } from "./rules.ts";
import { type CoherentStages, type Demodulation, getDemodulation } from "./stages.ts";

/** A larger relative difference between the measured and the specified symbol rate gets a note. */
const RATE_TOLERANCE = 0.01;
/** The standard deviation of the shaping rate that residual distortion causes, beyond the sampling error. */
const SHAPING_RATE_ERROR = 0.003;

/** The stages after the network: calibrate, combine with the receiver's measurements, validate. */
export function estimateCoherentParameters(stages: CoherentStages, settings: Settings): ValidatedInference {
  const { prediction } = stages;
  const evidence = { ...prediction.evidence, inBandSnrDb: getDemodulation(stages)?.inBandSnrDb };
  const uncalibrated = coherentEstimator.estimate({ ...prediction, evidence }, {});
  const inference = completeFeatures(uncalibrated, settings, { baudGBd: uncalibrated.estimates.baudGBd });
  // A paper model is checked against the uncalibrated OSNR.
  const calibrated = applyCalibration(
    inference,
    "coherent",
    isPaperModel(settings.model) ? undefined : settings.calibration,
  );
  const measured = { ...calibrated.estimates, ...listMeasuredEstimates(stages) };
  const specifiedGBd = settings.baudHz && settings.baudHz / 1e9;
  const candidates = specifiedGBd
    ? { ...measured, baudGBd: createNormalEstimate("baudGBd", specifiedGBd, 0, "given") }
    : measured;
  const estimates = validateEstimates(candidates, listCoherentRules(stages, inference.estimates.osnrDb!, settings));

  const measuredGBd = measured.baudGBd!.value;
  const hasRateConflict =
    specifiedGBd && isRateMeasurable(stages) && Math.abs(measuredGBd / specifiedGBd - 1) > RATE_TOLERANCE;
  const hasOsnr = estimates.osnrDb?.value != null;
  return {
    estimates,
    notes: [
      ...(hasRateConflict
        ? [`The measured symbol rate is ${measuredGBd.toFixed(2)} GBd, and the other estimates use that rate.`]
        : []),
      ...(hasOsnr ? calibrated.notes : []),
    ],
    model: inference.modelId,
    calibrationFeatures: hasOsnr ? inference.calibrationFeatures : undefined,
  };
}

/** The estimates of clock recovery and the blind receiver. The clock's rate takes precedence over the network's. */
function listMeasuredEstimates({ prediction, clock, receiver }: CoherentStages): CandidateEstimates {
  const estimates: CandidateEstimates = {};
  if (clock) {
    const gigabaudPerRate = (prediction.centers.length * prediction.sampleRateHz) / 1e9;
    const deviation = addTimeBaseError("coherent", clock.rate, [clock.rateError]);
    estimates.baudGBd = createNormalEstimate(
      "baudGBd",
      clock.rate * gigabaudPerRate,
      deviation * gigabaudPerRate,
      "measured",
    );
  }
  if (receiver?.dispersion) {
    estimates.cdPsNm = createNormalEstimate(
      "cdPsNm",
      receiver.dispersion.psNm,
      receiver.dispersion.deviationPsNm,
      "measured",
    );
  }
  return receiver?.status === "locked" ? { ...estimates, ...listFormatEstimates(receiver) } : estimates;
}

/** The probabilities and the shaping rates of subcarriers are averaged. */
function listFormatEstimates({ carriers }: Demodulation): CandidateEstimates {
  const classifications = carriers.map(({ lock }) => lock.classification);
  const [{ symbols }, secondPolarization] = carriers[0].lock.tributaries;
  const formats = QAM_FORMATS.map((name) => (secondPolarization ? `DP-${name}` : name));
  const probabilities = formats.map((_, i) =>
    mean(classifications.map((classification) => classification.probabilities[i])),
  );
  const rates = classifications.map(({ constellation }) => getShapingRate(constellation));
  const isShapeable = classifications.some(({ constellation }) => constellation.isShapeable);
  const deviation = Math.sqrt(
    SHAPING_RATE_ERROR ** 2 + 0.25 / (carriers.length * symbols.length) + computeVariance(rates),
  );
  return {
    format: createFormatEstimate(formats, probabilities, "measured"),
    shapingRate: createNormalEstimate("shapingRate", mean(rates), isShapeable ? deviation : 0, "measured"),
  };
}
