import { useState } from "react";
import type { ParameterScore } from "../../evaluation/metrics.ts";
import { formatEstimate, formatHeading } from "../../core/formatting.ts";
import type { Parameter } from "../../core/parameters.ts";
import { needsSampleRate } from "../../evaluation/notes.ts";
import { MATRIX_FORMATS } from "../../export/confusionMatrix.ts";
import { showCapture } from "../stores/captures.ts";
import { reportError } from "../stores/notices.ts";
import { ConfusionTable, type ConfusionCell } from "../ui/ConfusionTable.tsx";
import { Panel } from "../ui/Panel.tsx";
import { formatCount } from "../ui/formatting.ts";
import type { CaptureExample } from "./examples.ts";
import { saveMatrix } from "./saveMatrix.ts";

const MAX_LISTED_CAPTURES = 200;
/** A matrix with more columns takes the full width of the page. */
const MAX_NARROW_COLUMN_COUNT = 8;

function formatOutcome({ result }: CaptureExample, parameter: Parameter): string {
  if (result.status === "ok") return formatEstimate(result.estimates, parameter);
  return needsSampleRate(result) ? "needs a sample rate" : result.status;
}

interface Props {
  score: ParameterScore;
  examples: CaptureExample[];
  isNormalized: boolean;
}

export function ConfusionMatrix({ score, examples, isNormalized }: Props) {
  const { parameter, confusion } = score;
  const { truths, answers, cells } = confusion;
  const [selectedCell, setSelectedCell] = useState<ConfusionCell>();
  const exampleIndices =
    (selectedCell && cells[truths.indexOf(selectedCell.truth)]?.[answers.indexOf(selectedCell.prediction)]) ?? [];

  const counts = cells.map((row) => row.map(({ length }) => length));
  const actions = MATRIX_FORMATS.map((format) => (
    <button
      key={format}
      className="button quiet small"
      aria-label={`Save the ${formatHeading(parameter)} matrix as ${format.toUpperCase()}`}
      onClick={() => saveMatrix(score, format, isNormalized).catch(reportError)}
    >
      {format.toUpperCase()}
    </button>
  ));
  return (
    <Panel
      title={formatHeading(parameter)}
      actions={actions}
      className={answers.length > MAX_NARROW_COLUMN_COUNT ? "wide-matrix" : undefined}
    >
      <ConfusionTable
        trueClasses={truths}
        predictedClasses={answers}
        counts={counts}
        isNormalized={isNormalized}
        selectedCell={selectedCell}
        onSelect={setSelectedCell}
      />
      {exampleIndices.length > 0 && (
        <ul className="cell-captures small" aria-label="Captures in the selected cell">
          {exampleIndices.slice(0, MAX_LISTED_CAPTURES).map((index) => {
            const example = examples[index];
            return (
              <li key={index}>
                <button className="link" onClick={() => showCapture(example.id)}>
                  {example.name}
                </button>
                <span>{formatOutcome(example, parameter)}</span>
              </li>
            );
          })}
          {exampleIndices.length > MAX_LISTED_CAPTURES && (
            <li>and {formatCount(exampleIndices.length - MAX_LISTED_CAPTURES, "other")}</li>
          )}
        </ul>
      )}
    </Panel>
  );
}
