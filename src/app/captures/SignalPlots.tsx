import { useMemo } from "react";
import type { Eye } from "../../core/eye.ts";
import type { Plots } from "../../core/result.ts";
import { listCoherentFigures } from "../../figures/coherent.ts";
import { listJitterFigures } from "../../figures/jitter.ts";
import { EyePlot } from "../ui/EyePlot.tsx";
import { Plot } from "../ui/Plot.tsx";
import { SimulatedEye } from "./SimulatedEye.tsx";

/** A waveform's plots form one column beside the measurements. A screenshot's two eyes are columns beside its image. */
function EyePlots({ eye, plots }: { eye: Eye; plots: Plots }) {
  const { amplitudeUnit, mask, equalizedEye, fittedLink, jitter } = plots;
  const jitterFigures = useMemo(() => jitter && listJitterFigures(jitter), [jitter]);
  const height = equalizedEye ? 210 : 300;
  return (
    <div className="eye-plots">
      <EyePlot eye={eye} unit={amplitudeUnit} mask={mask} height={height} />
      {equalizedEye && <EyePlot eye={equalizedEye} unit={amplitudeUnit} title="Equalized eye" height={height} />}
      {fittedLink && <SimulatedEye fittedLink={fittedLink} measured={eye} height={height} />}
      {jitterFigures?.map((figure) => (
        <Plot key={figure.title} {...figure} height={160} />
      ))}
    </div>
  );
}

export function SignalPlots({ plots }: { plots: Plots }) {
  const { eye, spectrum, osnrAlong, constellations } = plots;
  const coherentFigures = useMemo(
    () => listCoherentFigures({ spectrum, osnrAlong, constellations }),
    [spectrum, osnrAlong, constellations],
  );
  return (
    <>
      {eye && <EyePlots eye={eye} plots={plots} />}
      {coherentFigures.map((figure) => (
        <Plot key={figure.title} {...figure} height={300} />
      ))}
    </>
  );
}
