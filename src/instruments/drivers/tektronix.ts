import type { Channel } from "../../core/capture.ts";
import type { Instrument } from "../instrument.ts";
import {
  createPeakDetectError,
  createTimedChannel,
  querySamples,
  readWaveformFile,
  selectChannelNumbers,
} from "./channels.ts";
import type { Driver } from "./driver.ts";

/** The preamble's fields are queried singly, because their order depends on the firmware. */
async function readChannel(instrument: Instrument, channelNumber: number): Promise<Channel> {
  const { session } = instrument;
  const name = `CH${channelNumber}`;
  await instrument.changeSettings({ "DATa:SOUrce": name, "WFMOutpre:BYT_Nr": 2 });
  if (/^ENV/i.test(await session.queryValue("WFMOutpre:PT_Fmt?"))) throw createPeakDetectError(name);
  const queryField = (field: string) => session.queryNumber(`WFMOutpre:${field}?`);
  const intervalS = await queryField("XINcr");
  const originS = (await queryField("XZEro")) - (await queryField("PT_Off")) * intervalS;
  const scale = await queryField("YMUlt");
  const offset = (await queryField("YZEro")) - (await queryField("YOFf")) * scale;
  const unit = (await session.queryValue("WFMOutpre:YUNit?")).replaceAll('"', "");
  const codes = await querySamples(session, "CURVe?", "int16", { expectedCount: await queryField("NR_Pt") });
  return { ...createTimedChannel(name, codes, intervalS, originS), scale, offset, unit };
}

export const tektronixDriver: Driver = {
  name: "Tektronix DPO, MSO and MDO",
  manufacturer: /^Tektronix/i,
  // The DSA8000 sampling oscilloscopes have other commands.
  model: /^(DPO|MSO|MDO|LPD|DSA7)/i,
  dataKinds: ["waveform"],
  errorQuery: "ALLEv?",
  async acquireData(instrument, { sources }) {
    const { session } = instrument;
    await instrument.changeSettings({ HEADer: 0 });
    await instrument.saveSetting("ACQuire:STATE");
    const channelNumbers = await selectChannelNumbers(session, sources, (number) => `SELect:CH${number}?`);
    await instrument.changeSettings({
      "ACQuire:STATE": 0,
      "ACQuire:STOPAfter": "SEQuence",
      "DATa:ENCdg": "SRIbinary",
      "DATa:STARt": 1,
      "DATa:STOP": await session.queryNumber("HORizontal:RECOrdlength?"),
    });
    await instrument.runOperation("ACQuire:STATE 1");
    return readWaveformFile(channelNumbers, (number) => readChannel(instrument, number));
  },
};
