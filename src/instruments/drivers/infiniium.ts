import type { Channel } from "../../core/capture.ts";
import type { Instrument } from "../instrument.ts";
import {
  createPeakDetectError,
  createTimedChannel,
  parseUnitName,
  querySamples,
  readWaveformFile,
  selectChannelNumbers,
} from "./channels.ts";
import type { Driver } from "./driver.ts";

/** The 9000 and 90000 series mark a missing sample with `MISSING_SAMPLE_CODE`. In later series it is a valid code. */
const MISSING_SAMPLE_MODELS = /^(DSO|DSA|MSO)[-X ]*9/i;
const MISSING_SAMPLE_CODE = 31_232;

async function readChannel(instrument: Instrument, channelNumber: number): Promise<Channel> {
  const { session } = instrument;
  const name = `CH${channelNumber}`;
  await instrument.changeSettings({ ":WAVeform:SOURce": `CHANnel${channelNumber}` });
  if (/^PDET/i.test(await session.queryValue(":WAVeform:TYPE?"))) throw createPeakDetectError(name);
  const intervalS = await session.queryNumber(":WAVeform:XINCrement?");
  const originS = await session.queryNumber(":WAVeform:XORigin?");
  const scale = await session.queryNumber(":WAVeform:YINCrement?");
  const offset = await session.queryNumber(":WAVeform:YORigin?");
  const unit = parseUnitName(await session.queryValue(":WAVeform:YUNits?"));
  const codes = await querySamples(session, ":WAVeform:DATA?", "int16");
  if (MISSING_SAMPLE_MODELS.test(session.identity.model) && codes.includes(MISSING_SAMPLE_CODE)) {
    const values = new Float32Array(codes).map((code) => (code === MISSING_SAMPLE_CODE ? NaN : code * scale + offset));
    return { ...createTimedChannel(name, values, intervalS, originS), unit };
  }
  return { ...createTimedChannel(name, codes, intervalS, originS), scale, offset, unit };
}

export const infiniiumDriver: Driver = {
  name: "Keysight Infiniium",
  manufacturer: /^(Keysight|Agilent)/i,
  // InfiniiVision models, such as DSO-X 3034T, use other waveform codes.
  model: /^(UXR|MXR|EXR|N8900|(DSO|DSA|MSO)([SVZ]\d|[-X ]*[89]\d{3}))/i,
  dataKinds: ["waveform"],
  errorQuery: ":SYSTem:ERRor? STRing",
  async acquireData(instrument, { sources }) {
    const { session } = instrument;
    await instrument.changeSettings({ ":SYSTem:HEADer": "OFF" });
    await instrument.recordUndo("run state", async () =>
      /^RUN/i.test(await session.queryValue(":RSTate?")) ? ":RUN" : ":STOP",
    );
    const channelNumbers = await selectChannelNumbers(session, sources, (number) => `:CHANnel${number}:DISPlay?`);
    await instrument.changeSettings({
      ":WAVeform:FORMat": "WORD",
      ":WAVeform:BYTeorder": "LSBFirst",
      ":WAVeform:STReaming": "OFF",
    });
    // `:DIGitize` would block the instrument's parser until a trigger arrives, and would change the displayed channels.
    await instrument.runOperation(":STOP");
    await session.queryNumber(":ADER?");
    session.write(":SINGle");
    await instrument.waitUntil(() => session.queryNumber(":ADER?"));
    return readWaveformFile(channelNumbers, (number) => readChannel(instrument, number));
  },
};
