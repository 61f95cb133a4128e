import type { HeaderFields } from "./header.ts";

export interface Vendor {
  format: string;
  /** Matched against the header's lines, joined by line feeds. */
  signature: RegExp;
  /** The last line of the header does not name the columns. */
  isUntitled?: true;
  /** The number of rows that the header declares. */
  getDeclaredRowCount?(fields: HeaderFields): number | undefined;
}

const getPointCount = (fields: HeaderFields) => fields.getCount(/^points$/);

export const VENDORS: Vendor[] = [
  { format: "Keysight FlexDCA text", signature: /^"?File Format\b/im, getDeclaredRowCount: getPointCount },
  { format: "Keysight Infiniium text", signature: /^"?Revision:/im, getDeclaredRowCount: getPointCount },
  { format: "Keysight InfiniiVision CSV", signature: /^"?x-axis\b/im },
  { format: "Keysight VSA recording", signature: /^"?XDelta\b/m, isUntitled: true },
  // Siglent's record length is that of the acquisition, and an export may contain fewer rows.
  { format: "Siglent CSV", signature: /^"?(Record Length\W+Analog:|Source\W+CH\d.*\n"?Second)/im },
  {
    format: "Tektronix CSV",
    signature: /^"?Record Length\b[^]*^"?(Horizontal|Sample Interval|TIME)|^"?Model\b[^]*^"?Waveform Type/im,
    getDeclaredRowCount: (fields) => fields.getCount(/^recordlength$/),
  },
  {
    format: "LeCroy text",
    signature: /^"?LECROY/im,
    getDeclaredRowCount: (fields) => (fields.getCount(/^segments$/) ?? 1) * (fields.getCount(/^segmentsize$/) ?? 0),
  },
  { format: "Rigol CSV", signature: /^"?X?"?[,;\t]+ ?"?CH ?\d/im },
];
