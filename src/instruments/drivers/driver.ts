import type { Instrument } from "../instrument.ts";

export const DATA_KINDS = ["histogram", "waveform", "screenshot"] as const;
export type DataKind = (typeof DATA_KINDS)[number];
export const MAX_SOURCE_COUNT = 4;

export interface AcquisitionRequest {
  /** By default, a histogram from FlexDCA in Eye/Mask mode, and otherwise a waveform. */
  dataKind?: DataKind;
  /** Upper-case channel names or numbers, such as "CHAN1A" or "2". By default, the instrument's current ones. */
  sources?: string[];
}

/** One acquisition as a file that `importers` reads, so that it can be stored and analyzed again. */
export interface AcquiredData {
  extension: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Driver {
  /** The family's display name. */
  name: string;
  manufacturer: RegExp;
  model: RegExp;
  dataKinds: readonly DataKind[];
  /** Returns a description of the oldest error. */
  errorQuery: string;
  /** Returns the front panel to the user. Any later command would lock it again. */
  localCommand?: string;
  /**
   * Triggers a new acquisition and reads it. It sets the transfer format every time, because the user or another program
   * may have changed it, and it changes settings only through `instrument`, which records them.
   */
  acquireData(instrument: Instrument, request: AcquisitionRequest): Promise<AcquiredData>;
}
