import { PALETTES } from "../../imaging/palettes.ts";
import { PAM_FORMATS } from "../../core/parameters.ts";
import { NUMERIC_PARAMETERS } from "../../core/quantities.ts";
import type { Settings } from "../../core/settings.ts";
import { Random } from "../../dsp/random.ts";
import { accumulateHits } from "../../simulator/direct/acquire.ts";
import { simulateDirect } from "../../simulator/direct/link.ts";
import { TYPICAL_BENCH, type DirectBench, type DirectLink } from "../../simulator/direct/bench.ts";
import { renderPlot } from "../../simulator/screen/plot.ts";
import type { PlotStyle } from "../../simulator/screen/style.ts";
import type { CaptureDraft } from "../stores/captureDraft.ts";
import { encodePng } from "../../platform/browser/host.ts";

const [WIDTH_PX, HEIGHT_PX] = [720, 400];
const SYMBOL_COUNT = 16_384;
const HIT_COUNT = 1e6;
export const SCREEN_SETTINGS = {
  timeSpanS: 100e-12,
  crop: [0, 0, WIDTH_PX, HEIGHT_PX],
  eyeKind: "optical",
} satisfies Settings;
/** Differs from `TYPICAL_BENCH` in parameters that an eye does not reveal, so that a calibration has a bias to correct. */
const LAB_BENCH: DirectBench = { ...TYPICAL_BENCH, chirp: 0.7, depth: 0.88, receiverNoise: 0.05 };
const PLOT_STYLE: PlotStyle = {
  background: [0, 0, 0],
  palette: PALETTES.spectrum,
  tone: { kind: "power", exponent: 0.7 },
  clippedFraction: 0.002,
  isBanded: false,
  hasPerLineColors: false,
  graticule: { columns: 10, rows: 8, color: [70, 70, 70], isDotted: true, isOnTop: false },
  overlays: [],
};

/** The graticule of a simulated oscilloscope, as a PNG. */
export function renderScreen(link: DirectLink, bench: DirectBench, random: Random): Promise<Blob> {
  const trace = simulateDirect(link, bench, SYMBOL_COUNT, random);
  const unitIntervals = SCREEN_SETTINGS.timeSpanS * link.baudGBd * 1e9;
  const phase = 2 - ((unitIntervals / 2) % 1);
  const hits = accumulateHits(
    trace,
    { width: WIDTH_PX, height: HEIGHT_PX, unitIntervals, phase, hits: HIT_COUNT },
    random,
  );
  return encodePng(renderPlot(hits, WIDTH_PX, HEIGHT_PX, PLOT_STYLE, random));
}

export async function renderLabeledScreen(seed: number): Promise<CaptureDraft> {
  const random = new Random(seed);
  const { baudGBd, shapingRate, rollOff, osnrDb, cdPsNm } = NUMERIC_PARAMETERS;
  const format = PAM_FORMATS[seed % PAM_FORMATS.length];
  const link: DirectLink = {
    format,
    baudGBd: random.pick(baudGBd.classes),
    shapingRate: format === "NRZ" ? 1 : random.pick(shapingRate.classes),
    rollOff: random.pick(rollOff.classes),
    // The readings of one setting differ slightly, and still share a class in an evaluation.
    osnrDb: (10 * random.pick(osnrDb.classes) + random.integer(-3, 3)) / 10,
    cdPsNm: random.pick(cdPsNm.classes),
  };
  const name = `${format}_${link.baudGBd}GBd_ps${link.shapingRate}_ro${link.rollOff}_osnr${link.osnrDb}_cd${link.cdPsNm}`;
  return {
    files: [{ name: `${name}.png`, blob: await renderScreen(link, LAB_BENCH, random) }],
    settings: SCREEN_SETTINGS,
    labels: link,
  };
}
