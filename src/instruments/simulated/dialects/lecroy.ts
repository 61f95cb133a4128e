import { concatenateBytes } from "../../transports/byteReader.ts";
import type { Dialect, SimulatedInstrument } from "../instrument.ts";
import { encodeBlock, encodeSamples, mapChannels, quantizeSamples } from "../syntax.ts";

const DESCRIPTOR_BYTES = 346;
const TRIGGER_MODES = { running: "AUTO", single: "SINGLE", stopped: "STOP" } as const;

/** A WAVEDESC block in the template LECROY_2_3, followed by the samples. */
function encodeWaveform(instrument: SimulatedInstrument, channelNumber: number): Uint8Array {
  const { readVolts, scale, offset, intervalS, originS } = instrument.getRecord(channelNumber);
  const { CFMT: format, CORD: byteOrder, WFSU: setup } = instrument.settings;
  const [isWord, isLittleEndian] = [format.includes("WORD"), byteOrder === "LO"];
  const gain = isWord ? scale : 256 * scale;
  const volts = readVolts().subarray(0, Number(/NP,(\d+)/i.exec(setup)?.[1]) || undefined);
  const codes = quantizeSamples(volts, gain, offset);
  const data = encodeSamples(isWord ? codes : new Int8Array(codes), isLittleEndian);

  const descriptor = new Uint8Array(DESCRIPTOR_BYTES);
  const view = new DataView(descriptor.buffer);
  const texts = { 0: "WAVEDESC", 16: "LECROY_2_3", 76: "LECROY", 196: "V", 244: "S" };
  const words = { 32: Number(isWord), 34: Number(isLittleEndian), 344: channelNumber - 1 };
  const integers = { 36: DESCRIPTOR_BYTES, 60: data.length, 116: codes.length, 128: codes.length - 1, 136: 1, 144: 1 };
  const floats = { 156: gain, 160: -offset, 176: intervalS };
  for (const [index, text] of Object.entries(texts)) descriptor.set(new TextEncoder().encode(text), Number(index));
  for (const [index, value] of Object.entries(words)) view.setInt16(Number(index), value, isLittleEndian);
  for (const [index, value] of Object.entries(integers)) view.setInt32(Number(index), value, isLittleEndian);
  for (const [index, value] of Object.entries(floats)) view.setFloat32(Number(index), value, isLittleEndian);
  view.setFloat64(180, originS, isLittleEndian);
  return concatenateBytes([descriptor, data]);
}

export const lecroyDialect: Dialect = {
  identity: "LECROY,WM830ZI-B,SIMULATED,9.9.0",
  headerSetting: "CHDR",
  settings: {
    CHDR: "SHORT|LONG|OFF",
    CFMT: "DEF9,BYTE,BIN|DEF9,WORD,BIN",
    CORD: "HI|LO",
    WFSU: "SP,0,NP,1000,FP,0,SN,0",
  },
  createCommands: (instrument) => ({
    ...mapChannels((number) => ({
      [`C${number}:TRA?`]: () => (number <= instrument.getChannelCount() ? "ON" : "OFF"),
      [`C${number}:WF?`]: () => {
        const prefix = instrument.settings.CHDR === "OFF" ? "ALL," : `C${number}:WF ALL,`;
        return encodeBlock(encodeWaveform(instrument, number), { prefix, digitCount: 9 });
      },
    })),
    "CMR?": () => Number(!instrument.takeError().startsWith("0")),
    "EXR?": () => 0,
    "TRMD?": () => TRIGGER_MODES[instrument.runState],
    TRMD: (mode) =>
      instrument.setRunState(/^STOP/i.test(mode) ? "stopped" : /^SING/i.test(mode) ? "single" : "running"),
    "INR?": () => {
      const reply = Number(instrument.isAcquisitionDone);
      instrument.isAcquisitionDone = false;
      return reply;
    },
  }),
};
