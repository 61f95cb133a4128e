import { Maximize2, Minimize2 } from "lucide-react";
import { useState } from "react";
import type { Box } from "../../../core/capture.ts";
import { formatNumber } from "../../../core/formatting.ts";
import type { Result } from "../../../core/result.ts";
import { getBoxCorners, getCornerBounds } from "../../../imaging/homography.ts";
import { hasPlotOutline } from "../../stores/panels.ts";
import { Panel } from "../../ui/Panel.tsx";
import { addPanel, updateSettings, type ViewProps } from "../editing.ts";
import { getOutline, isRectangle, type Size, toOutlineSettings } from "./outline.ts";
import { type OutlineChanges, OutlineEditor, toPercent } from "./OutlineEditor.tsx";
import { useImage } from "./useImage.ts";
import { ZoomView } from "./ZoomView.tsx";
import "./image.css";

interface Props extends ViewProps {
  results: Result[];
  onSelect(resultIndex: number): void;
  onPanelAdded(panelId: number): void;
}

function getBoxStyle([x, y, boxWidth, boxHeight]: Box, size: Size) {
  const [[left, top], [width, height]] = [toPercent([x, y], size), toPercent([boxWidth, boxHeight], size)];
  return { left, top, width, height };
}

export function ImagePanel({ capture, result, scope, settings, results, onSelect, onPanelAdded }: Props) {
  const image = useImage(capture.id);
  const [isEnlarged, setEnlarged] = useState(false);
  const [isAddingPanel, setAddingPanel] = useState(false);
  if (image === null) return null;
  const size: Size | undefined = image && [image.naturalWidth, image.naturalHeight];
  const outline = isAddingPanel
    ? undefined
    : (getOutline({ box: settings.crop, corners: settings.corners }) ?? getOutline(result.panel ?? {}));
  const box = outline && getCornerBounds(outline);
  const unitIntervalPx = outline && (settings.unitIntervalPx ?? result.panel?.unitIntervalPx);

  function applyChanges({ outline: newOutline, ...changes }: OutlineChanges) {
    if (isAddingPanel) {
      setAddingPanel(false);
      return onPanelAdded(addPanel(capture.id, getCornerBounds(newOutline!)));
    }
    // Without an outline, `unitIntervalPx` would apply to every plot in the image.
    const specifiedOutline = newOutline ?? (scope.panelId === undefined ? undefined : outline);
    void updateSettings(scope, { ...changes, ...(specifiedOutline && toOutlineSettings(specifiedOutline)) });
  }

  const actions = (
    <>
      {box && unitIntervalPx && (
        <output className="muted small">
          {formatNumber(box[2] / unitIntervalPx, 3)} UI of {formatNumber(unitIntervalPx)} px
        </output>
      )}
      {results.some(({ panel }) => panel) && (
        <button
          className="button quiet small"
          aria-pressed={isAddingPanel}
          onClick={() => setAddingPanel(!isAddingPanel)}
        >
          Add a panel
        </button>
      )}
      <button
        className="button quiet small"
        aria-label={isEnlarged ? "Shrink the image" : "Enlarge the image"}
        onClick={() => setEnlarged(!isEnlarged)}
      >
        {isEnlarged ? <Minimize2 /> : <Maximize2 />}
      </button>
    </>
  );
  const outlineActions = (
    <>
      {!outline && size && (
        <button
          className="button quiet small"
          onClick={() => applyChanges({ outline: getBoxCorners([0, 0, ...size]) })}
        >
          Start from the full image
        </button>
      )}
      {box && !isRectangle(outline) && (
        <button className="button quiet small" onClick={() => applyChanges({ outline: getBoxCorners(box) })}>
          Make it a rectangle
        </button>
      )}
      {outline && (hasPlotOutline(settings) || settings.unitIntervalPx) && (
        <button
          className="button quiet small"
          onClick={() => updateSettings(scope, { crop: undefined, corners: undefined, unitIntervalPx: undefined })}
        >
          Detect the plot again
        </button>
      )}
    </>
  );
  return (
    <Panel title="Image" className={isEnlarged ? "image-panel enlarged" : "image-panel"} actions={actions}>
      {image && size ? (
        <ZoomView size={size} actions={outlineActions}>
          {(isZoomed) => (
            <>
              <img src={image.src} alt={capture.files[0]} draggable={false} />
              <OutlineEditor
                key={scope.panelId}
                size={size}
                isZoomed={isZoomed}
                outline={outline}
                unitIntervalPx={unitIntervalPx}
                onChange={applyChanges}
              />
              {results.map(
                (other, i) =>
                  (isAddingPanel || other !== result) &&
                  other.panel && (
                    <button
                      key={i}
                      className="other-panel"
                      tabIndex={-1}
                      aria-hidden
                      inert={isAddingPanel}
                      style={getBoxStyle(other.panel.box, size)}
                      onClick={() => onSelect(i)}
                    >
                      <span>{i + 1}</span>
                    </button>
                  ),
              )}
            </>
          )}
        </ZoomView>
      ) : (
        <div className="zoom-view" />
      )}
      <p className="muted small">
        {outline
          ? "Move a corner, an edge or the unit-interval handle by dragging it or with the arrow keys."
          : isAddingPanel
            ? "Drag a box around the plot to add."
            : "If the image contains an eye, drag a box around its plot."}
      </p>
    </Panel>
  );
}
