import type { Dialect } from "../instrument.ts";
import { encodeBlock, encodeSamples, mapChannels, quantizeSamples } from "../syntax.ts";

/** The vertical position, in 16-bit codes. */
const CODE_OFFSET = -1280;

export const tektronixDialect: Dialect = {
  identity: "TEKTRONIX,DPO73304SX,SIMULATED,CF:91.1CT FV:10.14.0",
  socketPort: 4000,
  headerSetting: ":HEADer",
  settings: {
    ":HEADer": "1|0",
    ":ACQuire:STOPAfter": "RUNSTop|SEQuence",
    ":DATa:SOUrce": "CH2|CH1|CH3|CH4",
    ":DATa:ENCdg": "RIBinary|SRIbinary",
    ":DATa:STARt": "1",
    ":DATa:STOP": "1000",
    ":WFMOutpre:BYT_Nr": "1|2",
  },
  createCommands(instrument) {
    const { settings, options } = instrument;
    const getRecord = () => instrument.getRecord(Number(settings[":DATa:SOUrce"].at(-1)));
    const getCodeStep = () => (settings[":WFMOutpre:BYT_Nr"] === "1" ? 256 : 1);
    const getStartIndex = () => Number(settings[":DATa:STARt"]) - 1;
    const getEndIndex = () => Math.min(Number(settings[":DATa:STOP"]), options.sampleCount);
    return {
      ...mapChannels((number) => ({
        [`:SELect:CH${number}?`]: () => Number(number <= instrument.getChannelCount()),
      })),
      ":ALLEv?": () => instrument.takeError(),
      ":HORizontal:RECOrdlength?": () => options.sampleCount,
      ":ACQuire:STATE?": () => Number(instrument.runState !== "stopped"),
      ":ACQuire:STATE": (argument) => {
        const runState = settings[":ACQuire:STOPAfter"] === "SEQ" ? "single" : "running";
        instrument.setRunState(/^(0|OFF|STOP)$/i.test(argument) ? "stopped" : runState);
      },
      ":WFMOutpre:PT_Fmt?": () => "Y",
      ":WFMOutpre:YUNit?": () => '"V"',
      ":WFMOutpre:NR_Pt?": () => getEndIndex() - getStartIndex(),
      ":WFMOutpre:XINcr?": () => getRecord().intervalS,
      ":WFMOutpre:XZEro?": () => 0,
      ":WFMOutpre:PT_Off?": () => options.sampleCount / 2 - getStartIndex(),
      ":WFMOutpre:YMUlt?": () => getRecord().scale * getCodeStep(),
      ":WFMOutpre:YOFf?": () => CODE_OFFSET / getCodeStep(),
      ":WFMOutpre:YZEro?": () => getRecord().offset,
      ":CURVe?": () => {
        const { readVolts, scale, offset } = getRecord();
        const volts = readVolts().subarray(getStartIndex(), getEndIndex());
        const codes = quantizeSamples(volts, scale * getCodeStep(), offset - CODE_OFFSET * scale);
        const bytes = encodeSamples(
          getCodeStep() > 1 ? new Int8Array(codes) : codes,
          settings[":DATa:ENCdg"] === "SRI",
        );
        return encodeBlock(bytes, { prefix: settings[":HEADer"] === "1" ? ":CURV " : "" });
      },
    };
  },
};
