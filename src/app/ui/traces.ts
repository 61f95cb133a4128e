import type { PlotDatum } from "plotly.js";
import { showCapture } from "../stores/captures.ts";

/** For a trace whose `customdata` contains the ids of its captures. */
export function openClickedCapture({ customdata }: PlotDatum): void {
  if (typeof customdata === "string") showCapture(customdata);
}
