import { RefreshCw, Split, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Result } from "../../core/result.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { ExportMenu } from "../export/ExportMenu.tsx";
import { useCaptures } from "../stores/captures.ts";
import { canSplitFiles, getLatestRequest, reanalyzeCaptures, splitFiles, useJobs } from "../stores/jobs.ts";
import { getPanelId, getPanelLabels, getPanelSettings, listPanels } from "../stores/panels.ts";
import { isSameJson } from "../ui/sameJson.ts";
import { Deferred } from "../ui/Deferred.tsx";
import { EstimateCards } from "../ui/EstimateCards.tsx";
import { formatDateTime } from "../ui/formatting.ts";
import type { CardSettingName } from "../ui/remedies.ts";
import { SettingField } from "../ui/SettingField.tsx";
import { Annotations } from "./Annotations.tsx";
import { BatchOfferBanner } from "./BatchOfferBanner.tsx";
import { CablingBanner, NoiseBudget, SubcarrierTable } from "./CoherentPanels.tsx";
import { getSettingsScope, updateSettings, type ViewProps } from "./editing.ts";
import { MaskPanel } from "./MaskPanel.tsx";
import { Measurements } from "./Measurements.tsx";
import { getCaptureTitle, getPanelName } from "./title.ts";
import { ImagePanel } from "./image/ImagePanel.tsx";
import { PanelTabs } from "./PanelTabs.tsx";
import { deleteAndSelectNeighbor } from "./selection.ts";
import { RefitBanner } from "./RefitBanner.tsx";
import { StatusBanner } from "./StatusBanner.tsx";
import { SettingsPanel } from "./SettingsPanel.tsx";
import { SignalPlots } from "./SignalPlots.tsx";
import { TransmitterPanel } from "./TransmitterPanel.tsx";
import { usePlots } from "./usePlots.ts";

const KIND_NAMES = {
  screenshot: "Screenshot",
  histogram: "Eye histogram",
  pam: "Direct detection",
  coherent: "Coherent",
};

export function CaptureView({ capture }: { capture: StoredCapture }) {
  const job = useJobs(({ jobs }) => jobs.get(capture.id));
  const storedPlots = usePlots(capture);
  const [selectedPanelId, setSelectedPanelId] = useState<number>();
  const displayed = { ...capture, ...job?.preview };
  const { results } = displayed;
  const selectResult = (resultIndex: number) => setSelectedPanelId(getPanelId(displayed, resultIndex));
  const index = listPanels(displayed).find(({ id }) => id === selectedPanelId)?.resultIndex ?? 0;
  const result = results.at(index);
  const plots = result?.plots ?? storedPlots[index];
  const panelId = getPanelId(displayed, index);
  const panelName = results.length > 1 ? getPanelName(results, index) : undefined;
  const scope = getSettingsScope(displayed, index);
  const request = getLatestRequest(capture, job);
  const settings = scope.panelId === undefined ? request.settings : getPanelSettings(request, panelId);
  const viewProps = result && { capture, result, scope, settings };
  const isStale = job && !isSameJson(settings, getPanelSettings(displayed, panelId));
  const renderSettingField = (name: CardSettingName, placeholder?: string) => (
    <SettingField
      key={name}
      name={name}
      value={settings[name]}
      placeholder={placeholder}
      onCommit={(value) => updateSettings(scope, { [name]: value })}
    />
  );

  // Without a `selectedId` the page shows the first listed capture, which a new arrival would replace during an edit.
  const pinSelection = () => useCaptures.setState({ selectedId: capture.id });

  return (
    <article className="capture" aria-label={getCaptureTitle(capture)} aria-busy={!!job} onFocusCapture={pinSelection}>
      <Heading capture={capture} result={result} />
      <PanelTabs
        id={capture.id}
        results={results}
        selectedIndex={index}
        panelId={panelId}
        panels={request.panels}
        onSelect={selectResult}
      />
      {!viewProps && <p className="banner muted">{job ? "Analyzing…" : "Not analyzed yet."}</p>}
      {viewProps && (
        <>
          <div key={`cards-${panelId}`} className={isStale ? "stack stale" : "stack"}>
            {result.status === "ok" && (
              <EstimateCards
                estimates={result.estimates}
                truth={getPanelLabels(capture, panelId)}
                renderSettingField={renderSettingField}
              />
            )}
          </div>
          <StatusBanner key={panelId} {...viewProps} />
          <BatchOfferBanner {...viewProps} />
          <RefitBanner {...viewProps} />
          <CablingBanner result={result} />
          <NoiseBudget result={result} />
          <Deferred>
            <div className={`panels ${result.kind ?? ""}`}>
              {result.kind === "screenshot" && (
                <ImagePanel
                  {...viewProps}
                  results={results}
                  onSelect={selectResult}
                  onPanelAdded={setSelectedPanelId}
                />
              )}
              <SubcarrierTable result={result} />
              {plots && <SignalPlots plots={plots} />}
              <Measurements result={result} />
              <div key={`settings-${panelId}`} className="stack">
                <SettingsPanel {...viewProps} panelName={panelName} />
                <Annotations capture={capture} panelId={panelId} panelName={panelName} />
              </div>
              {result.status === "ok" && result.kind !== "coherent" && (
                <div key={`tests-${panelId}`} className="stack">
                  {result.measurements.totalJitterPs && <TransmitterPanel {...viewProps} />}
                  {plots?.eye && <MaskPanel {...viewProps} />}
                </div>
              )}
            </div>
          </Deferred>
        </>
      )}
    </article>
  );
}

function Heading({ capture, result }: Pick<ViewProps, "capture"> & { result?: Result }) {
  const { id, files, addedAt, origin } = capture;
  const isUnsaved = useCaptures(({ unsavedIds }) => unsavedIds.has(id));
  const metadata = [
    result?.kind && KIND_NAMES[result.kind],
    result?.source?.format,
    formatDateTime(addedAt),
    result?.model && `Model ${result.model}`,
    result?.profile && `Profile ${result.profile}`,
    (files.length > 1 || files[0].includes("/")) && files.join(", "),
  ];
  return (
    <header>
      <div>
        <h2>{getCaptureTitle(capture)}</h2>
        <p className="muted small">{metadata.filter(Boolean).join(" · ")}</p>
      </div>
      {origin === "simulator" && <span className="badge">Simulated</span>}
      {isUnsaved && <span className="badge warn">Not stored</span>}
      {canSplitFiles(files) && (
        <button className="button quiet" onClick={() => splitFiles(id)}>
          <Split /> Split files
        </button>
      )}
      <button className="button quiet" onClick={() => reanalyzeCaptures([capture])}>
        <RefreshCw /> Analyze again
      </button>
      <ExportMenu captures={[capture]} />
      <button className="button quiet" onClick={() => deleteAndSelectNeighbor([capture])}>
        <Trash2 /> Delete
      </button>
    </header>
  );
}
