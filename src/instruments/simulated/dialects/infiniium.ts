import type { Dialect } from "../instrument.ts";
import { encodeBlock, encodeSamples, mapChannels, quantizeSamples } from "../syntax.ts";

const RUN_STATES = { running: "RUN", single: "SING", stopped: "STOP" };

export const infiniiumDialect: Dialect = {
  identity: "KEYSIGHT TECHNOLOGIES,UXR0334A,SIMULATED,11.50.00601",
  headerSetting: ":SYSTem:HEADer",
  settings: {
    ":SYSTem:HEADer": "0|1",
    ":WAVeform:SOURce": "CHANnel2|CHANnel1|CHANnel3|CHANnel4",
    ":WAVeform:FORMat": "ASCii|WORD",
    ":WAVeform:BYTeorder": "MSBFirst|LSBFirst",
    ":WAVeform:STReaming": "0|1",
  },
  createCommands(instrument) {
    const { settings } = instrument;
    const getRecord = () => instrument.getRecord(Number(settings[":WAVeform:SOURce"].at(-1)));
    return {
      ...mapChannels((number) => ({
        [`:CHANnel${number}:DISPlay?`]: () => Number(number <= instrument.getChannelCount()),
      })),
      ":SYSTem:ERRor?": () => instrument.takeError(),
      ":RUN": () => instrument.setRunState("running"),
      ":STOP": () => instrument.setRunState("stopped"),
      ":SINGle": () => instrument.setRunState("single"),
      ":RSTate?": () => RUN_STATES[instrument.runState],
      ":ADER?": () => {
        const reply = `+${Number(instrument.isAcquisitionDone)}`;
        instrument.isAcquisitionDone = false;
        return reply;
      },
      ":WAVeform:TYPE?": () => "RAW",
      ":WAVeform:YUNits?": () => "VOLT",
      ":WAVeform:XINCrement?": () => getRecord().intervalS,
      ":WAVeform:XORigin?": () => getRecord().originS,
      ":WAVeform:YINCrement?": () => getRecord().scale,
      ":WAVeform:YORigin?": () => getRecord().offset,
      ":WAVeform:DATA?": () => {
        const { readVolts, scale, offset } = getRecord();
        if (settings[":WAVeform:FORMat"] === "ASC") return readVolts().join();
        const codes = quantizeSamples(readVolts(), scale, offset);
        return encodeBlock(encodeSamples(codes, settings[":WAVeform:BYTeorder"] === "LSBF"));
      },
    };
  },
};
