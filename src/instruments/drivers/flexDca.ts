import type { Channel } from "../../core/capture.ts";
import { writeHistogramCsv } from "../../importers/histogram/writer.ts";
import { InstrumentError, UnsupportedInstrumentError } from "../errors.ts";
import type { Instrument } from "../instrument.ts";
import type { Session } from "../session.ts";
import { createTimedChannel, parseBoolean, parseUnitName, querySamples, readWaveformFile } from "./channels.ts";
import { DATA_KINDS, type AcquiredData, type DataKind, type Driver } from "./driver.ts";

/** The hits of one eye. A sampling module takes about 2 s for them at 250 kSa/s. */
const EYE_SAMPLE_COUNT = 500_000;
const SCREENSHOT_PATH = String.raw`"%TEMP_DIR%\lightbench.png"`;
/** No sampling oscilloscope has a time step this long, so a longer one is in unit intervals. */
const MAX_TIME_STEP_S = 1e-6;
const SOURCE_PREFIXES: Record<string, string> = { CHANNEL: "CHAN", FUNCTION: "FUNC" };

/** "1A" is short for "CHAN1A". A memory is not accepted, because it does not follow the link. */
function normalizeSource(source: string): string | undefined {
  const [, prefix = "CHAN", suffix] = /^(CHAN(?:NEL)?|DIFF|FUNC(?:TION)?)?(\d{1,2}[A-D]?)$/.exec(source) ?? [];
  return suffix && (SOURCE_PREFIXES[prefix] ?? prefix) + suffix;
}

async function selectSources(session: Session, sources: string[] | undefined): Promise<string[]> {
  return (sources ?? [(await session.queryValue(":WAVeform:SOURce?")).toUpperCase()]).map((source) => {
    const name = normalizeSource(source);
    if (name) return name;
    throw new UnsupportedInstrumentError(
      `${source} is not a live FlexDCA source. Select one such as CHAN1A, DIFF1A or FUNC1 with --sources.`,
    );
  });
}

/** Clears the display first, because hits accumulate indefinitely and an old eye would hide a change of the link. */
async function runAcquisition(instrument: Instrument, limitType: "SAMPles" | "PATTerns", count: number): Promise<void> {
  // FlexDCA has no query for its run state.
  await instrument.recordUndo("run state", async () => ":ACQuire:RUN");
  instrument.session.write(":ACQuire:STOP");
  await instrument.changeSettings({
    ":LTESt:ACQuire:CTYPe": limitType,
    [`:LTESt:ACQuire:CTYPe:${limitType}`]: count,
    ":LTESt:ACQuire:STATe": "ON",
  });
  instrument.session.write(":ACQuire:CDISplay");
  await instrument.runOperation(":ACQuire:RUN");
}

async function queryIsLittleEndian(session: Session): Promise<boolean> {
  return !/^BEND/i.test(await session.queryValue(":SYSTem:BORDer?"));
}

async function queryUnit(session: Session, source: string): Promise<string | undefined> {
  return parseUnitName(await session.queryOptional(`:${source}:UNITs?`));
}

async function queryTimeStepS(session: Session, query: string): Promise<number> {
  const step = await session.queryNumber(query);
  return step > MAX_TIME_STEP_S ? step / (await session.queryNumber(":TIMebase:SRATe?")) : step;
}

/** Without pattern lock, the symbol rate is a setting that nothing has verified. */
async function queryLockedBaudHz(session: Session): Promise<number | undefined> {
  const isLocked = parseBoolean(await session.queryValue(":TRIGger:PLOCk?"));
  return isLocked ? session.queryNumber(":TIMebase:SRATe?") : undefined;
}

/**
 * The amplitude of the first row, which is the lowest. Keysight's guide calls YORigin that of the top row, while its
 * formula and examples treat it as that of the bottom row, so the bottom of the display decides.
 */
async function queryBottomAmplitude(session: Session, source: string, span: number): Promise<number> {
  const origin = await session.queryNumber(":WAVeform:EYE:YORigin?");
  const displayBottom = Number(await session.queryOptional(`:${source}:YBOTtom?`));
  return origin - displayBottom > span / 2 ? origin - span : origin;
}

async function acquireHistogram(instrument: Instrument, sources: string[]): Promise<AcquiredData> {
  const { session } = instrument;
  const [source] = sources;
  if (sources.length > 1) {
    throw new UnsupportedInstrumentError(
      "A histogram has one source. For several, use --acquire waveform or screenshot.",
    );
  }
  await runAcquisition(instrument, "SAMPles", EYE_SAMPLE_COUNT);
  await instrument.changeSettings({ ":WAVeform:SOURce": source });
  await instrument.checkStatus();
  if (!/^CORR/i.test(await session.queryValue(":WAVeform:EYE:STATus?"))) {
    throw new InstrumentError(`${source} has no valid eye: ${await session.queryText(":WAVeform:EYE:STATus:REASon?")}`);
  }
  const rowCount = await session.queryNumber(":WAVeform:EYE:ROWS?");
  const columnCount = await session.queryNumber(":WAVeform:EYE:COLumns?");
  const step = Math.abs(await session.queryNumber(":WAVeform:EYE:YINCrement?"));
  const origin = await queryBottomAmplitude(session, source, (rowCount - 1) * step);
  const columns = await querySamples(session, ":WAVeform:EYE:INTeger:DATa?", "uint32", {
    expectedCount: rowCount * columnCount,
    isLittleEndian: await queryIsLittleEndian(session),
  });
  const hits = new Uint32Array(columns.length);
  for (let i = 0; i < hits.length; i++) hits[(i % rowCount) * columnCount + Math.floor(i / rowCount)] = columns[i];
  const bytes = writeHistogramCsv({
    hits,
    rowCount,
    columnCount,
    columnIntervalS: await queryTimeStepS(session, ":WAVeform:EYE:XINCrement?"),
    amplitude: { origin, step, unit: await queryUnit(session, source) },
    baudHz: await queryLockedBaudHz(session),
  });
  return { extension: "csv", bytes: bytes as Uint8Array<ArrayBuffer> };
}

async function readChannel(instrument: Instrument, source: string): Promise<Channel> {
  const { session } = instrument;
  await instrument.changeSettings({ ":WAVeform:SOURce": source });
  await instrument.checkStatus();
  const intervalS = await queryTimeStepS(session, ":WAVeform:YFORmat:XINCrement?");
  const values = await querySamples(session, ":WAVeform:YFORmat:FLOat:YDATa?", "float32", {
    isLittleEndian: await queryIsLittleEndian(session),
  });
  return { ...createTimedChannel(source, values, intervalS, 0), unit: await queryUnit(session, source) };
}

async function acquireWaveform(instrument: Instrument, sources: string[]): Promise<AcquiredData> {
  const baudHz = await queryLockedBaudHz(instrument.session);
  if (!baudHz) {
    throw new InstrumentError(
      "A FlexDCA waveform needs pattern lock. Turn it on, or select Eye/Mask mode for a histogram.",
    );
  }
  await instrument.changeSettings({ ":ACQuire:EPATtern": "ON" });
  await runAcquisition(instrument, "PATTerns", 1);
  return readWaveformFile(sources, (source) => readChannel(instrument, source), baudHz);
}

async function acquireScreenshot(instrument: Instrument): Promise<AcquiredData> {
  await runAcquisition(instrument, "SAMPles", EYE_SAMPLE_COUNT);
  await instrument.changeSettings({ ":DISK:SIMage:FNAMe": SCREENSHOT_PATH });
  // This throws if the image cannot be saved, so the previous file is never read in its place.
  await instrument.runOperation(":DISK:SIMage:SAVE");
  return { extension: "png", bytes: await instrument.session.queryBlock(`:DISK:FILE:READ? ${SCREENSHOT_PATH}`) };
}

/** The mode is never changed, because that discards the user's measurements. */
async function selectDataKind(session: Session, requested: DataKind | undefined): Promise<DataKind> {
  const mode = await session.queryValue(":SYSTem:MODE?");
  if (/^EYE/i.test(mode)) return requested ?? "histogram";
  if (/^OSC/i.test(mode) && (requested ?? "waveform") === "waveform") return "waveform";
  throw new InstrumentError(`FlexDCA is in ${mode} mode. Select Eye/Mask mode.`);
}

export const flexDcaDriver: Driver = {
  name: "Keysight FlexDCA",
  manufacturer: /^(Keysight|Agilent)/i,
  model: /^(N10\d\d|86100[CD])/i,
  dataKinds: DATA_KINDS,
  errorQuery: ":SYSTem:ERRor:NEXT?",
  localCommand: ":SYSTem:GTLocal",
  async acquireData(instrument, request) {
    const dataKind = await selectDataKind(instrument.session, request.dataKind);
    if (dataKind === "screenshot") return acquireScreenshot(instrument);
    const sources = await selectSources(instrument.session, request.sources);
    return (dataKind === "histogram" ? acquireHistogram : acquireWaveform)(instrument, sources);
  },
};
