import { PAPER_MODELS } from "../../core/models.ts";
import { DEFAULT_WAVELENGTH_NM } from "../../core/parameters.ts";
import { DEFAULT_FEC_THRESHOLD, type Settings } from "../../core/settings.ts";
import { getLatestRequest } from "../stores/jobs.ts";
import { Panel } from "../ui/Panel.tsx";
import type { FieldName } from "../ui/settingText.ts";
import { CaptureField } from "./CaptureField.tsx";
import { getShareableChanges, resetSettings, sharePanelSettings, updateSettings, type ViewProps } from "./editing.ts";

/** The settings that override the file and the analysis. Each change analyzes the capture again. */
export function SettingsPanel({ panelName, ...view }: ViewProps & { panelName?: string }) {
  const {
    capture,
    scope: { id, panelId },
    result: { kind, source, status, panel },
    settings,
  } = view;
  /** For the settings that describe the file or the bench, which no single panel overrides. */
  const applyChanges = (changes: Settings) => updateSettings({ id }, changes);
  const storedPanel = getLatestRequest(capture).panels.find((other) => other.id === panelId);
  const renderField = (
    name: FieldName & keyof Settings,
    placeholder?: string | number,
    props?: { unit?: string; choices?: string[] },
  ) => <CaptureField view={view} name={name} placeholder={placeholder} {...props} />;
  const hasSettings = Object.keys(settings).length > 0;
  const isWaveform = kind !== "screenshot" && kind !== "histogram" && (source || hasSettings);
  if (status === "needs-input" ? !source && !hasSettings : !kind && !isWaveform) return null;

  const modelNames = Object.entries(PAPER_MODELS)
    .filter(([name, { captureKind }]) => captureKind === kind || name === settings.model)
    .map(([name]) => name);
  const fileSampleRateHz = source?.sampleRateHz && Number(source.sampleRateHz.toPrecision(7));
  const segmentCount = source?.segments ?? 1;
  const hasOverrides = Boolean(storedPanel?.settings ?? storedPanel?.clearedSettings);
  const actions = (
    <>
      {storedPanel && Object.keys(getShareableChanges(storedPanel)).length > 0 && (
        <button className="button quiet small" onClick={() => sharePanelSettings(id, storedPanel.id)}>
          Use for all panels
        </button>
      )}
      {(hasSettings || hasOverrides) && (
        <button className="button quiet small" onClick={() => resetSettings(hasOverrides ? view.scope : { id })}>
          {storedPanel && !hasOverrides ? "Reset all panels" : "Reset"}
        </button>
      )}
      {storedPanel && panelName && <span className="badge">{panelName}</span>}
    </>
  );
  return (
    <Panel title="Settings" actions={actions}>
      <div className="fields">
        {isWaveform && status !== "needs-input" && renderField("sampleRateHz", fileSampleRateHz)}
        {(isWaveform || kind === "histogram") && renderField("baudHz")}
        {/* Without a panel there is no time-base banner or box editor in which to correct these two. */}
        {!panel && (kind === "histogram" || settings.timeSpanS !== undefined) && renderField("timeSpanS")}
        {!panel &&
          (kind === "histogram" || settings.unitIntervalPx !== undefined) &&
          renderField("unitIntervalPx", undefined, kind === "histogram" ? { unit: "columns" } : {})}
        {(segmentCount > 1 || settings.segment !== undefined) &&
          renderField("segment", 1, { unit: segmentCount > 1 ? `of ${segmentCount}` : "" })}
        {((source?.available.length ?? 1) > 1 || settings.channelOrder || settings.signal) && (
          <>
            {renderField("signal", "Automatic")}
            {renderField("channelOrder", source?.channels.join(", "))}
          </>
        )}
        {kind !== "coherent" && renderField("eyeKind", "Automatic")}
        {kind !== "coherent" && renderField("extinctionRatioDb")}
        {kind !== "coherent" && renderField("receiverBandwidthHz")}
        {kind === "pam" && renderField("zeroLevel")}
        {kind === "coherent" && renderField("fecThreshold", DEFAULT_FEC_THRESHOLD)}
        {kind === "coherent" && renderField("subcarrierCount", "Automatic")}
        {renderField("wavelengthNm", DEFAULT_WAVELENGTH_NM)}
        {modelNames.length > 0 && renderField("model", "Default", { choices: modelNames })}
      </div>
      {source && source.available.length > 1 && (
        <p className="muted small">
          Channels: {source.available.map((name, i) => `${i + 1} is ${name}`).join(", ")}. Type names or numbers,
          separated by commas. The order for a coherent signal is XI, XQ, YI, YQ.
        </p>
      )}
      <div className="row">
        {settings.variable && (
          <button
            className="button small"
            onClick={() => applyChanges({ variable: undefined, channelOrder: undefined })}
          >
            Change the array ({settings.variable})
          </button>
        )}
        {settings.raw && (
          <button className="button small" onClick={() => applyChanges({ raw: undefined })}>
            Change the raw layout ({settings.raw.channels} × {settings.raw.type})
          </button>
        )}
        {settings.noiseReference && (
          <button className="button small" onClick={() => applyChanges({ noiseReference: undefined })}>
            Remove the noise reference
          </button>
        )}
        {settings.calibration && (
          <button className="button small" onClick={() => applyChanges({ calibration: undefined })}>
            Remove the calibration
          </button>
        )}
      </div>
    </Panel>
  );
}
