import type { SpectrumAnalysis } from "../../coherent/spectrumAnalysis.ts";
import type { Channel, RgbaImage } from "../../core/capture.ts";
import type { Panel } from "../../core/result.ts";

export interface ScreenshotInput {
  kind: "screenshot";
  image: RgbaImage;
  panel: Panel;
}

export interface CoherentInput {
  kind: "coherent";
  channels: Channel[];
  sampleRateHz: number;
  spectrumAnalysis: SpectrumAnalysis;
}

/** What a paper model and its validity rules read. No paper model reads a PAM waveform. */
export type PaperModelInput = ScreenshotInput | CoherentInput | { kind: "pam" | "histogram" };
