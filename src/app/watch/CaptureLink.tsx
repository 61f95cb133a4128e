import { showCapture, useCaptures } from "../stores/captures.ts";

/** Plain text if the capture was not stored or has been deleted. */
export function CaptureLink({ captureId, name }: { captureId?: string; name: string }) {
  const isStored = useCaptures(({ captures }) => !!captureId && captures.some(({ id }) => id === captureId));
  if (!isStored) return <span className="frame-name">{name}</span>;
  return (
    <button className="link" onClick={() => showCapture(captureId!)}>
      {name}
    </button>
  );
}
