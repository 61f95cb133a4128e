import { type ReactNode, useCallback } from "react";
import { createEyeFigure, type EyeContent } from "../../figures/eye.ts";
import { Plot, type Palette } from "./Plot.tsx";

interface Props extends EyeContent {
  title?: string;
  height?: number;
  /** Rendered below the plot. */
  children?: ReactNode;
}

export function EyePlot({ eye, unit, mask, title = "Folded eye", height = 300, children }: Props) {
  const draw = useCallback((palette: Palette) => createEyeFigure({ eye, unit, mask }, palette), [eye, unit, mask]);
  return (
    <Plot title={title} draw={draw} height={height}>
      {children}
    </Plot>
  );
}
