import { useMemo, useState } from "react";
import { formatPercent } from "../../core/formatting.ts";
import { evaluateExamples, formatScoreTable } from "../../evaluation/metrics.ts";
import { listErrorFigures } from "../../figures/errors.ts";
import { ExportMenu } from "../export/ExportMenu.tsx";
import { formatCount } from "../ui/formatting.ts";
import { PageHeading } from "../ui/PageHeading.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Plot } from "../ui/Plot.tsx";
import { TextTable } from "../ui/TextTable.tsx";
import { openClickedCapture } from "../ui/traces.ts";
import { useThrottled } from "../ui/useThrottled.ts";
import { useCaptureSet } from "./captureSet.ts";
import { ConfusionMatrix } from "./ConfusionMatrix.tsx";
import type { CaptureExample } from "./examples.ts";
import { LabelTable } from "./LabelTable.tsx";
import { MissingEstimates } from "./MissingEstimates.tsx";
import { NoLabels, SetControls } from "./SetControls.tsx";

/** Scatter plots are decimated to this, because each point is an SVG element. */
const MAX_POINT_COUNT = 200;

function Scores({ examples, isSimulated }: { examples: CaptureExample[]; isSimulated: boolean }) {
  const [isNormalized, setIsNormalized] = useState(false);
  const figures = useMemo(() => listErrorFigures(examples, MAX_POINT_COUNT), [examples]);
  const evaluation = useMemo(() => evaluateExamples(examples), [examples]);
  const { captures, jointlyRight, parameters } = evaluation;
  const calibratedCount = examples.filter(({ settings }) => settings.calibration).length;
  return (
    <>
      <div className="scores">
        <Panel title="Joint accuracy" actions={isSimulated && <span className="badge">Simulated</span>}>
          <p className="headline">{formatPercent(jointlyRight / captures)}</p>
          <p className="muted">
            {jointlyRight} of {formatCount(captures, "capture")} have every labeled parameter in the correct class. A
            withheld estimate counts as incorrect.
          </p>
          <MissingEstimates examples={examples} />
          {calibratedCount > 0 && (
            <p className="muted small">
              {calibratedCount} calibrated. Captures that a profile was fitted to score better than new ones.
            </p>
          )}
        </Panel>
        <Panel title="By parameter">
          <TextTable label="Scores" rows={formatScoreTable(evaluation)} />
        </Panel>
      </div>
      <fieldset className="row" aria-label="Confusion matrix values">
        <h3>Confusion matrices</h3>
        {["Counts", "Percentages"].map((name, i) => (
          <button
            key={name}
            className="button small"
            aria-pressed={isNormalized === !!i}
            onClick={() => setIsNormalized(!!i)}
          >
            {name}
          </button>
        ))}
        <span className="muted small">
          True class by row, predicted class by column. Select a cell to list its captures.
        </span>
      </fieldset>
      <div className="grid thirds">
        {parameters.map((score) => (
          <ConfusionMatrix key={score.parameter} score={score} examples={examples} isNormalized={isNormalized} />
        ))}
      </div>
      <div className="grid thirds">
        {figures.map((figure) => (
          <Plot key={figure.title} {...figure} height={230} onPointClick={openClickedCapture} />
        ))}
      </div>
    </>
  );
}

export default function EvaluatePage() {
  const set = useCaptureSet();
  const { examples, isSimulated, captures } = useThrottled(set);
  return (
    <div className="page">
      <PageHeading title="Evaluate" description="How close the estimates come on captures whose true values you know.">
        <ExportMenu captures={[...new Set(set.examples.map(({ capture }) => capture))]} isEvaluation />
      </PageHeading>
      <SetControls set={set} />
      {examples.length > 0 && <Scores examples={examples} isSimulated={isSimulated} />}
      {!examples.length && captures.every(({ results }) => results.length) && <NoLabels />}
      <LabelTable key={set.key} captures={set.captures} />
    </div>
  );
}
