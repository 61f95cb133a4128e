/* oxlint-disable jsx-a11y/prefer-tag-over-role -- an <input type="range"> cannot be placed on an image */
import { useRef, useState, type KeyboardEvent, type PointerEvent } from "react";
import type { Corners } from "../../../core/capture.ts";
import { clamp } from "../../../dsp/statistics.ts";
import { getCornerBounds } from "../../../imaging/homography.ts";
import { useFlushOnLeave } from "../../ui/useFlushOnLeave.ts";
import {
  createRectangle,
  getCorner,
  getHandlePosition,
  getTimeLine,
  getTimeOffset,
  type Handle,
  HANDLES,
  MIN_SIDE_PX,
  moveHandle,
  type Point,
  type Size,
} from "./outline.ts";

/** Arrow-key changes are committed after this long without a key press. */
const KEY_DEBOUNCE_MS = 500;
const UNIT_INTERVAL_STEP_PX = 0.2;
const MAX_RULER_LINES = 50;
const ARROW_DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface OutlineChanges {
  outline?: Corners;
  unitIntervalPx?: number;
}

interface Props extends OutlineChanges {
  size: Size;
  /** Whether a drag on the background pans the zoomed image, and does not replace an existing outline. */
  isZoomed: boolean;
  onChange(changes: OutlineChanges): void;
}

export function toPercent([x, y]: Point, [width, height]: Size): [string, string] {
  return [`${(100 * x) / width}%`, `${(100 * y) / height}%`];
}

/** An overlay that edits the corners, the edges and the unit interval of a plot. All lengths are in image pixels. */
export function OutlineEditor({ size, isZoomed, onChange, ...committed }: Props) {
  const [draft, setDraft] = useState<OutlineChanges>({});
  /** The current `draft`, for the listeners and the timer of earlier renders. */
  const draftRef = useRef(draft);
  const editorRef = useRef<HTMLDivElement>(null);
  const debounceTimer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const dragController = useRef<AbortController>(undefined);
  const outline = draft.outline ?? committed.outline;
  const widthPx = outline ? getCornerBounds(outline)[2] : 0;
  // An outline without a detected unit interval still gets a ruler, so that the user can specify one.
  const unitIntervalPx = draft.unitIntervalPx ?? committed.unitIntervalPx ?? widthPx / 2;

  function replaceDraft(changes: OutlineChanges) {
    clearTimeout(debounceTimer.current);
    setDraft((draftRef.current = changes));
  }

  function updateDraft(changes: OutlineChanges) {
    if (changes.outline || changes.unitIntervalPx) replaceDraft({ ...draftRef.current, ...changes });
  }

  function commitDraft() {
    const changes = draftRef.current;
    if (!changes.outline && !changes.unitIntervalPx) return;
    replaceDraft({});
    onChange(changes);
  }
  useFlushOnLeave(commitDraft);

  function toImagePoint({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, top, width, height } = editorRef.current!.getBoundingClientRect();
    return [size[0] * clamp((clientX - left) / width, 0, 1), size[1] * clamp((clientY - top) / height, 0, 1)];
  }

  function cancelDrag() {
    dragController.current?.abort();
    replaceDraft({});
  }

  function startDrag(event: PointerEvent, getChanges: (from: Point, to: Point) => OutlineChanges) {
    // A second finger starts a pinch.
    if (!event.isPrimary) return cancelDrag();
    if (event.button !== 0) return;
    // Tells `ZoomView` not to pan.
    event.preventDefault();
    const from = toImagePoint(event);
    const element = event.currentTarget as HTMLElement;
    const controller = (dragController.current = new AbortController());
    element.focus({ preventScroll: true });
    element.setPointerCapture(event.pointerId);
    element.addEventListener(
      "pointermove",
      (move) => move.isPrimary && updateDraft(getChanges(from, toImagePoint(move))),
      controller,
    );
    element.addEventListener("pointercancel", cancelDrag, controller);
    element.addEventListener(
      "pointerup",
      () => {
        controller.abort();
        commitDraft();
      },
      controller,
    );
  }

  function handleBackgroundPointerDown(event: PointerEvent) {
    if (event.defaultPrevented) return;
    const isDrawing = !committed.outline || (!isZoomed && event.pointerType !== "touch");
    if (isDrawing || !event.isPrimary) startDrag(event, (from, to) => ({ outline: createRectangle(from, to) }));
  }

  const dragHandle = (event: PointerEvent, handle: Handle) =>
    startDrag(event, (from, to) => ({
      outline: moveHandle(outline!, handle, [to[0] - from[0], to[1] - from[1]], size),
    }));

  const createUnitInterval = (lengthPx: number) => ({
    unitIntervalPx: clamp(Math.round(10 * lengthPx) / 10, MIN_SIDE_PX / 2, widthPx),
  });

  /** The props of a handle at `position`. Without `axis`, it moves in both directions. */
  function getSliderProps(
    name: string,
    position: Point,
    axis: 0 | 1 | undefined,
    step: (offset: Point) => OutlineChanges,
  ) {
    function handleKeyDown(event: KeyboardEvent) {
      if (event.key === "Escape") cancelDrag();
      if (event.key === "Enter") commitDraft();
      const direction = ARROW_DIRECTIONS[event.key];
      if (!direction || (axis !== undefined && !direction[axis])) return;
      event.preventDefault();
      updateDraft(step(direction.map((sign) => sign * (event.shiftKey ? 10 : 1)) as Point));
      clearTimeout(debounceTimer.current);
      debounceTimer.current = setTimeout(commitDraft, KEY_DEBOUNCE_MS);
      event.currentTarget.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    const [left, top] = toPercent(position, size);
    return {
      role: "slider",
      tabIndex: 0,
      "aria-label": name,
      "aria-orientation": axis ? "vertical" : "horizontal",
      "aria-valuemin": 0,
      "aria-valuemax": size[axis ?? 0],
      "aria-valuenow": Math.round(position[axis ?? 0]),
      "aria-valuetext": axis === undefined ? position.map(Math.round).join(", ") : undefined,
      style: { left, top },
      onKeyDown: handleKeyDown,
    } as const;
  }

  function renderUnitIntervalHandle(corners: Corners) {
    const [top, bottom] = getTimeLine(corners, Math.min(unitIntervalPx, widthPx));
    const position = bottom.map((value, i) => value + 0.2 * (top[i] - value)) as Point;
    return (
      <div
        className="unit-interval"
        {...getSliderProps("Unit interval", position, 0, ([dx]) =>
          createUnitInterval(unitIntervalPx + dx * UNIT_INTERVAL_STEP_PX),
        )}
        aria-valuenow={Math.round(10 * unitIntervalPx) / 10}
        onPointerDown={(event) =>
          startDrag(event, (from, to) =>
            createUnitInterval(unitIntervalPx + getTimeOffset(corners, to) - getTimeOffset(corners, from)),
          )
        }
      />
    );
  }

  const rulerLineCount = Math.min(MAX_RULER_LINES, Math.floor(widthPx / unitIntervalPx));
  return (
    <div ref={editorRef} className="outline-editor" onPointerDown={handleBackgroundPointerDown}>
      {outline && (
        <>
          <svg viewBox={`0 0 ${size.join(" ")}`} preserveAspectRatio="none" aria-hidden>
            {["halo", "stroke"].map((className) => (
              <g key={className} className={className}>
                <polygon points={outline.join(" ")} />
                {Array.from({ length: rulerLineCount }, (_, i) => (
                  <polyline key={i} points={getTimeLine(outline, (i + 1) * unitIntervalPx).join(" ")} />
                ))}
              </g>
            ))}
            {HANDLES.filter(({ axis }) => axis !== undefined).map((handle) => (
              <polyline
                key={handle.name}
                className={`edge-target axis-${handle.axis}`}
                points={handle.cornerIndices.map((index) => getCorner(outline, index)).join(" ")}
                onPointerDown={(event) => dragHandle(event, handle)}
              />
            ))}
          </svg>
          {HANDLES.map((handle) => (
            <div
              key={handle.name}
              className={handle.axis === undefined ? "corner" : `axis-${handle.axis}`}
              {...getSliderProps(handle.name, getHandlePosition(outline, handle), handle.axis, (offset) => ({
                outline: moveHandle(outline, handle, offset, size),
              }))}
              onPointerDown={(event) => dragHandle(event, handle)}
            />
          ))}
          {renderUnitIntervalHandle(outline)}
        </>
      )}
    </div>
  );
}
