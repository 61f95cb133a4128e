import type { Channel } from "../../core/capture.ts";
import { InstrumentError, quoteReply } from "../errors.ts";
import type { Session } from "../session.ts";
import {
  createPeakDetectError,
  createTimedChannel,
  querySamples,
  readWaveformFile,
  selectChannelNumbers,
} from "./channels.ts";
import type { Driver } from "./driver.ts";

/** The bit of the operation status register that is set while an acquisition runs. */
const MEASURING_BIT = 0x10;

async function readChannel(session: Session, channelNumber: number): Promise<Channel> {
  const name = `CH${channelNumber}`;
  const query = `CHANnel${channelNumber}:DATA:HEADer?`;
  const header = await session.queryValue(query);
  const [startS, stopS, count, valuesPerSample] = header.split(",").map(Number);
  if (!(stopS > startS && count > 0)) throw new InstrumentError(`${query} returned ${quoteReply(header)}.`);
  if (valuesPerSample > 1) throw createPeakDetectError(name);
  const volts = await querySamples(session, `CHANnel${channelNumber}:DATA?`, "float32", { expectedCount: count });
  return { ...createTimedChannel(name, volts, (stopS - startS) / count, startS), unit: "V" };
}

export const rohdeSchwarzDriver: Driver = {
  name: "R&S RTO, RTP and RTE",
  manufacturer: /^Rohde/i,
  model: /^RT[OPE]/i,
  dataKinds: ["waveform"],
  errorQuery: "SYSTem:ERRor?",
  localCommand: "&GTL",
  async acquireData(instrument, { sources }) {
    const { session } = instrument;
    await instrument.recordUndo("run state", async () =>
      (await session.queryNumber("STATus:OPERation:CONDition?")) & MEASURING_BIT ? "RUN" : "STOP",
    );
    const channelNumbers = await selectChannelNumbers(session, sources, (number) => `CHANnel${number}:STATe?`);
    await instrument.changeSettings({
      "FORMat:DATA": "REAL,32",
      "FORMat:BORDer": "LSBFirst",
      "EXPort:WAVeform:INCXvalues": "OFF",
      "EXPort:WAVeform:MULTichannel": "OFF",
    });
    await instrument.runOperation("SINGle");
    return readWaveformFile(channelNumbers, (number) => readChannel(session, number));
  },
};
