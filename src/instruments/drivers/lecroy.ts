import type { Channel } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { Recording } from "../../importers/common/reader.ts";
import { readLecroyTrc } from "../../importers/vendors/lecroyTrc.ts";
import { InstrumentError } from "../errors.ts";
import type { Session } from "../session.ts";
import { createPeakDetectError, readWaveformFile, selectChannelNumbers } from "./channels.ts";
import type { Driver } from "./driver.ts";

/** The bit of the internal state change register that marks a new acquisition. */
const NEW_SIGNAL_BIT = 1;

/** The reply is the content of a TRC file. */
async function readChannel(session: Session, channelNumber: number): Promise<Channel> {
  const name = `C${channelNumber}`;
  const query = `${name}:WF? ALL`;
  try {
    const { channels, otherContent } = (await readLecroyTrc(await session.queryBlock(query), {})) as Recording;
    if (otherContent) throw createPeakDetectError(name);
    return { ...channels[0], name };
  } catch (error) {
    throw error instanceof InputError
      ? new InstrumentError(`${query} returned an invalid waveform. ${error.message}`)
      : error;
  }
}

export const lecroyDriver: Driver = {
  name: "Teledyne LeCroy",
  manufacturer: /LeCroy/i,
  model: /./,
  dataKinds: ["waveform"],
  errorQuery: "CMR?;EXR?",
  async acquireData(instrument, { sources }) {
    const { session } = instrument;
    await instrument.changeSettings({ CHDR: "OFF" });
    const channelNumbers = await selectChannelNumbers(session, sources, (number) => `C${number}:TRA?`);
    // WFSU selects every point of every segment. The descriptor states the byte order, so CORD is left unchanged.
    await instrument.changeSettings({ TRMD: "STOP", CFMT: "DEF9,WORD,BIN", WFSU: "SP,0,NP,0,FP,0,SN,0" });
    await instrument.checkStatus();
    await session.queryNumber("INR?");
    session.write("TRMD SINGLE");
    await instrument.waitUntil(async () => (await session.queryNumber("INR?")) & NEW_SIGNAL_BIT);
    return readWaveformFile(channelNumbers, (number) => readChannel(session, number));
  },
};
