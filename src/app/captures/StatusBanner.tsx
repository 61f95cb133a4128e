import { getSettingInfo, type Settings } from "../../core/settings.ts";
import { reanalyzeCaptures, useJobs } from "../stores/jobs.ts";
import { SettingField } from "../ui/SettingField.tsx";
import { Banner } from "./Banner.tsx";
import { updateSettings, type ViewProps } from "./editing.ts";
import { getPromptTopic } from "./prompts.ts";
import { RawLayoutForm } from "./RawLayoutForm.tsx";

/** Shows a result's error, or prompts for its missing input. A screenshot result always shows its time base. */
/** A typed rate turns OCR off by default, which would discard these. */
function hasScreenReadings({ panel, measurements }: ViewProps["result"]): boolean {
  return Boolean(panel) && Object.keys(measurements).some((name) => name.startsWith("screen") || name === "outerOma");
}

export function StatusBanner({ capture, result, scope, settings }: ViewProps) {
  const isRunning = useJobs(({ jobs }) => jobs.has(capture.id));
  const topic = getPromptTopic(result);
  const submitChanges = (changes: Settings) => updateSettings(scope, changes);

  const renderField = (name: "sampleRateHz" | "baudHz" | "timeSpanS", detectedValue?: number) => (
    <SettingField
      name={name}
      value={settings[name]}
      placeholder={detectedValue}
      onCommit={(value) => submitChanges({ [name]: value, ...(hasScreenReadings(result) && { ocr: true }) })}
    />
  );

  if (result.status === "refused") return <Banner kind="Refused" text={`Refused. ${result.message}`} />;
  if (result.status === "failed") {
    const hint = "The failure is in Lightbench, not in the file.";
    return (
      <Banner kind="Failed" text={result.message} hint={hint} stack={result.stack}>
        <button className="button" disabled={isRunning} onClick={() => reanalyzeCaptures([capture])}>
          Retry
        </button>
      </Banner>
    );
  }
  if (result.need?.what === "variable") {
    return (
      <Banner kind="Question" text="Which array holds the capture?">
        {result.need.choices.map(({ name, description }) => (
          <button key={name} className="button" onClick={() => submitChanges({ variable: name })}>
            {name} <span className="muted">{description}</span>
          </button>
        ))}
      </Banner>
    );
  }
  if (result.need?.what === "raw-layout") {
    const text = settings.raw
      ? result.message!
      : "This file has no known header. If it holds raw samples, how are they laid out?";
    return (
      <>
        <Banner kind="Question" text={text} />
        <RawLayoutForm id={capture.id} settings={settings} likeliest={result.need.likeliest} onSubmit={submitChanges} />
      </>
    );
  }
  if (topic === "reference-filter") {
    return (
      <Banner
        kind="Question"
        text="Has this capture passed the reference filter? TDECQ depends on it, and neither the file nor the signal shows it."
      >
        <button className="button" onClick={() => submitChanges({ referenceFilter: "applied" })}>
          Yes, already filtered
        </button>
        <button className="button" onClick={() => submitChanges({ referenceFilter: "apply" })}>
          No, apply the filter
        </button>
      </Banner>
    );
  }
  if (!result.panel) {
    const name = topic === "sample-rate" ? "sampleRateHz" : "baudHz";
    const text = `The file does not specify its ${getSettingInfo(name).label.toLowerCase()}. Type it and press Enter.`;
    return (
      topic && (
        <Banner kind="Question" text={text}>
          {renderField(name)}
        </Banner>
      )
    );
  }

  const isRateSpecified = settings.baudHz || settings.timeSpanS;
  const timeBase = isRateSpecified ? undefined : result.panel.timeBase;
  const promptText = isRunning ? "Reading the time base from the screen…" : "The symbol rate of this eye is unknown.";
  const text = timeBase
    ? `Read off the screen: “${timeBase.text}”`
    : isRateSpecified
      ? "The time base is specified in the settings."
      : promptText;
  const scopeText = scope.panelId === undefined ? "" : " It applies to this panel.";
  return (
    <Banner
      kind={topic && !isRunning ? "Question" : "Time base"}
      text={text}
      hint={`${topic ? "Type" : "To change it, type"} the symbol rate, or the time span across the box.${scopeText}`}
    >
      {renderField("baudHz", timeBase?.baudHz)}
      {renderField("timeSpanS", timeBase?.timeSpanS)}
    </Banner>
  );
}
