import type { Dialect } from "../instrument.ts";
import { encodeBlock, encodeSamples, mapChannels } from "../syntax.ts";

export const rohdeSchwarzDialect: Dialect = {
  identity: "Rohde&Schwarz,RTP,SIMULATED,5.35.1.0",
  settings: {
    "FORMat:DATA": "ASC,0|REAL,32",
    "FORMat:BORDer": "LSBFirst|MSBFirst",
    "EXPort:WAVeform:INCXvalues": "0|1",
    "EXPort:WAVeform:MULTichannel": "0|1",
  },
  createCommands: (instrument) => ({
    ...mapChannels((number) => ({
      [`CHANnel${number}:STATe?`]: () => Number(number <= instrument.getChannelCount()),
      [`CHANnel${number}:DATA:HEADer?`]: () => {
        const { originS } = instrument.getRecord(number);
        return [originS, -originS, instrument.options.sampleCount, 1].join();
      },
      [`CHANnel${number}:DATA?`]: () => {
        const volts = instrument.getRecord(number).readVolts();
        if (instrument.settings["FORMat:DATA"] !== "REAL,32") return volts.join();
        return encodeBlock(encodeSamples(volts, instrument.settings["FORMat:BORDer"] === "LSBF"));
      },
    })),
    "SYSTem:ERRor?": () => instrument.takeError(),
    "STATus:OPERation:CONDition?": () => (instrument.runState === "stopped" ? 0 : 0x10),
    RUN: () => instrument.setRunState("running"),
    STOP: () => instrument.setRunState("stopped"),
    SINGle: () => instrument.setRunState("single"),
    "&GTL": () => {},
  }),
};
