/** What each cue does to the simulated link or instrument. A cue replaces the previous one. */
export const CUES = {
  pass: "the nominal link",
  drift: "the OSNR falls by 10 dB in 40 s",
  fail: "the OSNR is 10 dB lower",
  dark: "no light arrives",
  stall: "no trigger arrives",
  hang: "the instrument stops answering",
  disconnect: "the instrument closes every connection",
} as const;
export type Cue = keyof typeof CUES;
export const CUE_NAMES = Object.keys(CUES) as Cue[];

export function parseCue(text: string): Cue | undefined {
  return CUE_NAMES.find((name) => name === text.trim().toLowerCase());
}

export const DIALECT_NAMES = ["flexdca", "infiniium", "tektronix", "lecroy", "rohde-schwarz"] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];

export const DEFAULT_SAMPLE_COUNT = 65_536;

export interface SimulationOptions {
  dialect: DialectName;
  /** Four channels of a coherent receiver, in place of one PAM4 channel. FlexDCA has no such signal. */
  isCoherent?: boolean;
  /** The record length of a waveform. */
  sampleCount: number;
}
