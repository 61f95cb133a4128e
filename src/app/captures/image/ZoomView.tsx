/* oxlint-disable jsx-a11y/no-noninteractive-tabindex, jsx-a11y/no-noninteractive-element-interactions -- it scrolls and zooms */
import { ZoomIn, ZoomOut } from "lucide-react";
import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
} from "react";
import { flushSync } from "react-dom";
import { clamp } from "../../../dsp/statistics.ts";
import type { Point, Size } from "./outline.ts";

const MAX_ZOOM = 16;
const ZOOM_STEP = 2;
/** The wheel's `deltaY` that changes the zoom by `ZOOM_STEP`. */
const WHEEL_STEP_PX = 200;
const KEY_FACTORS: Record<string, number> = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 };

function getCenter(element: Element): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

interface Props {
  size: Size;
  /** Shown beside the zoom buttons. */
  actions: ReactNode;
  children(isZoomed: boolean): ReactNode;
}

/** Fits its content of `size` into a scrolling viewport, and zooms it by buttons, keys, Ctrl with the wheel, or a pinch. */
export function ZoomView({ size, actions, children }: Props) {
  const [zoom, setZoom] = useState(1);
  const viewportRef = useRef<HTMLElement>(null);
  const contentRef = useRef<HTMLDivElement>(null);
  /** The last client position of each pressed pointer. */
  const pointers = useRef(new Map<number, Point>());

  /** Multiplies the zoom by `factor`, and keeps the content at the client position `[x, y]` there. */
  function zoomBy(factor: number, [x, y] = getCenter(viewportRef.current!)) {
    const before = contentRef.current!.getBoundingClientRect();
    flushSync(() => setZoom((previous) => clamp(previous * factor, 1, MAX_ZOOM)));
    const after = contentRef.current!.getBoundingClientRect();
    const scale = after.width / before.width;
    viewportRef.current!.scrollBy(after.left + scale * (x - before.left) - x, after.top + scale * (y - before.top) - y);
  }

  const handleWheel = useEffectEvent((event: WheelEvent) => {
    // A pinch on a touchpad also sets `ctrlKey`.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(ZOOM_STEP ** (-event.deltaY / WHEEL_STEP_PX), [event.clientX, event.clientY]);
  });
  useEffect(() => {
    // React's wheel listeners are passive, so they cannot prevent the browser's own zoom.
    const controller = new AbortController();
    viewportRef.current!.addEventListener("wheel", (event) => handleWheel(event), {
      signal: controller.signal,
      passive: false,
    });
    return () => controller.abort();
  }, []);

  function handleKeyDown(event: KeyboardEvent) {
    if (!(event.key in KEY_FACTORS) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    zoomBy(KEY_FACTORS[event.key], getCenter(event.target as Element));
  }

  function handlePointerDown(event: PointerEvent) {
    if (event.isPrimary) pointers.current.clear();
    if (event.defaultPrevented || event.button !== 0) return;
    pointers.current.set(event.pointerId, [event.clientX, event.clientY]);
    (event.target as Element).setPointerCapture(event.pointerId);
  }

  function handlePointerMove({ pointerId, clientX, clientY }: PointerEvent) {
    const previous = pointers.current.get(pointerId);
    if (!previous) return;
    pointers.current.set(pointerId, [clientX, clientY]);
    const other = [...pointers.current].find(([id]) => id !== pointerId)?.[1];
    if (!other) return viewportRef.current!.scrollBy(previous[0] - clientX, previous[1] - clientY);
    const getDistance = ([x, y]: Point) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
    zoomBy(getDistance([clientX, clientY]) / getDistance(previous), other);
  }

  const aspectRatio = size[0] / size[1];
  return (
    <>
      <div className="zoom-view">
        <section
          ref={viewportRef}
          className={zoom > 1 ? "viewport zoomed" : "viewport"}
          aria-label="Zoomable image"
          tabIndex={0}
          onKeyDown={handleKeyDown}
        >
          <div
            ref={contentRef}
            className="capture-image"
            style={{
              aspectRatio,
              width: `calc(${zoom} * min(100cqw - 2 * var(--inset), (100cqh - 2 * var(--inset)) * ${aspectRatio}))`,
            }}
            onPointerDown={handlePointerDown}
            onPointerMove={handlePointerMove}
            onLostPointerCapture={({ pointerId }) => pointers.current.delete(pointerId)}
          >
            {children(zoom > 1)}
          </div>
        </section>
      </div>
      <div className="row zoom-actions">
        <button
          className="button quiet small"
          aria-label="Zoom out"
          disabled={zoom === 1}
          onClick={() => zoomBy(1 / ZOOM_STEP)}
        >
          <ZoomOut />
        </button>
        <button className="button quiet small" aria-label="Fit the image" onClick={() => zoomBy(0)}>
          {Number(zoom.toFixed(1))}×
        </button>
        <button
          className="button quiet small"
          aria-label="Zoom in"
          disabled={zoom === MAX_ZOOM}
          onClick={() => zoomBy(ZOOM_STEP)}
        >
          <ZoomIn />
        </button>
        {actions}
      </div>
    </>
  );
}
