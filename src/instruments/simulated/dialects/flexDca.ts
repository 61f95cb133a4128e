import { readBlock } from "../../../core/capture.ts";
import type { Dialect } from "../instrument.ts";
import { PAM_LINK, simulateEyeHits, simulatePamChannel, simulateScreen, type EyeGrid } from "../link.ts";
import { encodeBlock, encodeSamples, RejectedCommandError } from "../syntax.ts";

const GRID: EyeGrid = { columnCount: 751, rowCount: 521, unitIntervals: 2, levels: [-0.25, 2.25] };
const MEAN_WATTS = 1e-3;
const BAUD_HZ = PAM_LINK.baudGBd * 1e9;
const SAMPLES_PER_SYMBOL = 16;
const WATTS_PER_ROW = (MEAN_WATTS * (GRID.levels[1] - GRID.levels[0])) / GRID.rowCount;
const MAX_HIT_COUNT = 1e8;

/** A DCA-X with one optical channel. */
export const flexDcaDialect: Dialect = {
  identity: "Keysight Technologies,N1000A,SIMULATED,A.07.50",
  settings: {
    ":SYSTem:MODE": "EYE|OSCilloscope|JITTer",
    ":SYSTem:BORDer": "LENDian|BENDian",
    ":TRIGger:PLOCk": "1|0",
    ":ACQuire:EPATtern": "0|1",
    ":WAVeform:SOURce": "CHANnel1A|WMEMory1",
    ":LTESt:ACQuire:STATe": "0|1",
    ":LTESt:ACQuire:CTYPe": "WAVeforms|SAMPles|PATTerns",
    ":LTESt:ACQuire:CTYPe:WAVeforms": "200",
    ":LTESt:ACQuire:CTYPe:SAMPles": "1000000",
    ":LTESt:ACQuire:CTYPe:PATTerns": "10",
    ":DISK:SIMage:FNAMe": String.raw`"%USER_DATA_DIR%\Screen Images\Screen.jpg"`,
  },
  createCommands(instrument) {
    const { settings, options } = instrument;
    const encodeData = (samples: Uint32Array | Float32Array) =>
      encodeBlock(encodeSamples(samples, settings[":SYSTem:BORDer"] === "LEND"));
    let savedImage: { path: string; bytes: Uint8Array } | undefined;
    return {
      ":SYSTem:ERRor?": () => instrument.takeError(),
      ":SYSTem:ERRor:NEXT?": () => instrument.takeError(),
      ":SYSTem:GTLocal": () => {},
      ":ACQuire:STOP": () => instrument.setRunState("stopped"),
      ":ACQuire:SINGle": () => instrument.setRunState("single"),
      ":ACQuire:CDISplay": () => void (instrument.isAcquisitionDone = false),
      ":ACQuire:RUN": () => {
        // A limit that has been reached stays so until the display is cleared.
        if (settings[":LTESt:ACQuire:STATe"] === "0") instrument.setRunState("running");
        else if (!instrument.isAcquisitionDone) instrument.setRunState("single");
      },
      ":TIMebase:SRATe?": () => BAUD_HZ,
      ":CHANnel1A:UNITs?": () => "WATT",
      ":CHANnel1A:YBOTtom?": () => MEAN_WATTS * GRID.levels[0],
      ":WAVeform:EYE:STATus?": () => (settings[":SYSTem:MODE"] === "EYE" ? "CORR" : "INV"),
      ":WAVeform:EYE:STATus:REASon?": () => (settings[":SYSTem:MODE"] === "EYE" ? '""' : '"No data"'),
      ":WAVeform:EYE:ROWS?": () => GRID.rowCount,
      ":WAVeform:EYE:COLumns?": () => GRID.columnCount,
      ":WAVeform:EYE:XORigin?": () => 24e-9,
      ":WAVeform:EYE:XINCrement?": () => GRID.unitIntervals / BAUD_HZ / GRID.columnCount,
      ":WAVeform:EYE:YORigin?": () => MEAN_WATTS * GRID.levels[0] + WATTS_PER_ROW / 2,
      ":WAVeform:EYE:YINCrement?": () => WATTS_PER_ROW,
      ":WAVeform:EYE:INTeger:DATa?": () => {
        const hitCount = Math.min(Number(settings[":LTESt:ACQuire:CTYPe:SAMPles"]) || 0, MAX_HIT_COUNT);
        return encodeData(simulateEyeHits(instrument.getLinkState(), GRID, hitCount));
      },
      ":WAVeform:YFORmat:XINCrement?": () => 1 / BAUD_HZ / SAMPLES_PER_SYMBOL,
      ":WAVeform:YFORmat:FLOat:YDATa?": () => {
        const length = settings[":ACQuire:EPATtern"] === "1" ? options.sampleCount : 2 * SAMPLES_PER_SYMBOL;
        const channel = simulatePamChannel(instrument.getLinkState(), length, SAMPLES_PER_SYMBOL * BAUD_HZ, MEAN_WATTS);
        return encodeData(readBlock(channel, 0, new Float32Array(length)));
      },
      ":DISK:SIMage:SAVE": async () => {
        const bytes = await options.encodePng(simulateScreen(instrument.getLinkState(), GRID));
        savedImage = { path: settings[":DISK:SIMage:FNAMe"], bytes };
      },
      ":DISK:FILE:READ?": (path) => {
        if (path !== savedImage?.path) throw new RejectedCommandError('-256,"File name not found"');
        return encodeBlock(savedImage.bytes);
      },
    };
  },
};
