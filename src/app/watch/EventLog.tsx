import { toLocalTimeMs } from "../ui/formatting.ts";
import { Panel } from "../ui/Panel.tsx";
import { CaptureLink } from "./CaptureLink.tsx";
import type { LoggedEvent } from "./runDatabase.ts";
import { useRuns } from "./runs.ts";

const EVENT_CLASSES: Record<LoggedEvent["type"], string> = {
  pass: "good",
  fail: "bad",
  unknown: "warn",
  stale: "warn",
  warning: "",
};

export function EventLog() {
  const events = useRuns((state) => state.events);
  if (!events.length) return null;
  return (
    <Panel title="Events">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A scrollable region needs keyboard focus. */}
      <div className="event-log" tabIndex={0}>
        <table className="table" aria-label="Event log">
          <thead className="visually-hidden">
            <tr>
              {["Time", "Event", "Cause", "Capture"].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {events.map(({ index, timeMs, type, message, frameName, captureId }) => (
              <tr key={index}>
                <td>{new Date(toLocalTimeMs(timeMs)).toISOString().slice(0, 19).replace("T", " ")}</td>
                <td>
                  <span className={`badge ${EVENT_CLASSES[type]}`}>{type.toUpperCase()}</span>
                </td>
                <td>{message}</td>
                <td>{frameName && <CaptureLink captureId={captureId} name={frameName} />}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Panel>
  );
}
