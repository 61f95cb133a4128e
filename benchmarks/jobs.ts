import type { Settings } from "../src/core/settings.ts";
import {
  defineCoherentDump,
  defineCsv,
  defineHistogram,
  defineLabeledScreenshots,
  definePhoto,
  definePamDump,
  SAMPLE_RATE_HZ,
  defineScreenshot,
  defineScreenshotBatch,
  defineTransmitterDump,
  TRANSMITTER_SAMPLE_RATE_HZ,
  type InputWriter,
} from "./inputs.ts";
import type { BaselineName } from "./python.ts";

export type Route = "command" | "core" | "app";

/** What a limit may depend on. The baseline is absent when no Python with NumPy and SciPy is found. */
export interface LimitContext {
  megabytes: number;
  baseline?: { processMs: number; callMs: number };
}

export interface Job {
  input: InputWriter;
  /** If absent, the job only reads: the command inspects, and the analysis stops to ask for the sample rate. */
  settings?: Settings;
  /** Fits a calibration after the analysis. The library has no such call, so the job has no "core" route. */
  isCalibration?: true;
  baseline?: BaselineName;
  /** Timed runs after the first. */
  repeatCount: number;
  /** The "command" limit includes process startup. The "core" and "app" limits apply to warm runs. */
  getLimitsMs?(context: LimitContext): Partial<Record<Route, number>>;
  getLimitMb?(context: LimitContext): number;
}

const BATCH_SIZE = 60;
const fullHd = defineScreenshot(1920, 1080);
const RATE_SETTINGS: Settings = { sampleRateHz: SAMPLE_RATE_HZ };
const OSNR_SETTINGS: Settings = { ...RATE_SETTINGS, only: "osnr" };
/** Every measurement has the input that it needs. */
const TRANSMITTER_SETTINGS: Settings = {
  sampleRateHz: TRANSMITTER_SAMPLE_RATE_HZ,
  zeroLevel: 0,
  referenceFilter: "apply",
  noiseBandwidthHz: 100e9,
  mask: "0.4,0.5 0.5,0.55 0.6,0.5 0.5,0.45",
};
const CALIBRATION = { settings: { baudHz: 26e9 }, isCalibration: true, repeatCount: 0 } as const;
const limitWarmRoutes = (ms: number) => () => ({ core: ms, app: ms });
const limitAllRoutes = (ms: number) => ({ command: ms, core: ms, app: ms });
const getMemoryLimitMb = ({ megabytes }: LimitContext) => 3 * megabytes + 200;

export const JOBS: Record<string, Job> = {
  "screenshot-small": { input: defineScreenshot(800, 480), settings: { ocr: false }, repeatCount: 5 },
  screenshot: {
    input: fullHd,
    settings: { ocr: false },
    repeatCount: 7,
    getLimitsMs: () => ({ command: 1000, core: 150, app: 150 }),
    getLimitMb: () => 500,
  },
  "screenshot-ocr": { input: fullHd, settings: {}, repeatCount: 2, getLimitsMs: limitWarmRoutes(1000) },
  "screenshot-batch": {
    input: defineScreenshotBatch(1920, 1080, BATCH_SIZE),
    settings: { ocr: false },
    repeatCount: 1,
    getLimitsMs: () => limitAllRoutes((1000 * BATCH_SIZE) / 15),
  },
  "photo-2mp": { input: definePhoto(1600, 1200), settings: { ocr: false }, repeatCount: 3 },
  "photo-12mp": { input: definePhoto(4032, 3024), settings: { ocr: false }, repeatCount: 2 },
  "histogram-small": { input: defineHistogram(128, 128), settings: {}, repeatCount: 3 },
  histogram: { input: defineHistogram(751, 521), settings: {}, repeatCount: 3 },
  "calibrate-30": { input: defineLabeledScreenshots(30), ...CALIBRATION },
  "calibrate-100": { input: defineLabeledScreenshots(100), ...CALIBRATION },
  "osnr-64k": { input: defineCoherentDump(65_536), settings: OSNR_SETTINGS, repeatCount: 3 },
  "osnr-1m": {
    input: defineCoherentDump(1e6),
    settings: OSNR_SETTINGS,
    repeatCount: 7,
    getLimitsMs: limitWarmRoutes(70),
    getLimitMb: () => 500,
  },
  "osnr-16m": {
    input: defineCoherentDump(16e6),
    settings: OSNR_SETTINGS,
    baseline: "welch",
    repeatCount: 2,
    getLimitsMs: ({ baseline }) => ({ command: baseline && baseline.processMs / 4 }),
    getLimitMb: getMemoryLimitMb,
  },
  "osnr-100m": {
    input: defineCoherentDump(100e6),
    settings: OSNR_SETTINGS,
    repeatCount: 1,
    getLimitMb: getMemoryLimitMb,
  },
  "coherent-1m": {
    input: defineCoherentDump(1e6),
    settings: RATE_SETTINGS,
    repeatCount: 2,
    getLimitsMs: limitWarmRoutes(1000),
    getLimitMb: () => 200,
  },
  "pam-64k": { input: definePamDump(65_536), settings: RATE_SETTINGS, repeatCount: 3 },
  "pam-1m": { input: definePamDump(1e6), settings: RATE_SETTINGS, repeatCount: 3, getLimitsMs: limitWarmRoutes(1000) },
  "transmitter-1m": {
    input: defineTransmitterDump(1e6),
    settings: TRANSMITTER_SETTINGS,
    repeatCount: 5,
    getLimitsMs: limitWarmRoutes(700),
    getLimitMb: () => 200,
  },
  "read-binary": {
    input: defineCoherentDump(100e6),
    repeatCount: 2,
    getLimitsMs: ({ megabytes }) => limitAllRoutes((1000 * megabytes) / 500),
    getLimitMb: getMemoryLimitMb,
  },
  "read-csv-10k": { input: defineCsv(10_000), baseline: "loadtxt", repeatCount: 3 },
  "read-csv-1m": {
    input: defineCsv(1e6),
    baseline: "loadtxt",
    repeatCount: 3,
    getLimitsMs: ({ baseline }) =>
      baseline ? { command: 1.5 * baseline.processMs, core: 1.5 * baseline.callMs, app: 1.5 * baseline.callMs } : {},
    getLimitMb: getMemoryLimitMb,
  },
};
