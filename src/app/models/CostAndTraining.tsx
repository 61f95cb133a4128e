import { useCallback, useState } from "react";
import type { ComparisonRow, TrainingRecord } from "../../core/comparison.ts";
import { formatNumber } from "../../core/formatting.ts";
import { SelectField } from "../ui/SelectField.tsx";
import { Plot, type Palette } from "../ui/Plot.tsx";
import { createTitledAxis } from "../../figures/figure.ts";
import { createCostFigure, createCurvesFigure } from "./figures.ts";
import { findBestBaseline, getNamesById, LIGHTBENCH_ID, type Task } from "./tasks.ts";
import { MethodTable, type Column } from "./MethodTable.tsx";
import { COST_NAMES, COSTS, formatSiCount, type Cost } from "./numbers.ts";

const HEIGHT_PX = 480;
const COST_OPTIONS = Object.fromEntries(COST_NAMES.map((cost) => [cost, COSTS[cost].heading])) as Record<Cost, string>;

interface Props<Row extends ComparisonRow> {
  task: Task<Row>;
  rows: Row[];
}

function CostPlot<Row extends ComparisonRow>({ task, rows }: Props<Row>) {
  const [cost, setCost] = useState<Cost>("multiplyAdds");
  const draw = useCallback((palette: Palette) => createCostFigure(task, rows, cost, palette), [task, rows, cost]);
  return (
    <Plot title="Accuracy against cost" draw={draw} height={HEIGHT_PX}>
      <div className="row controls">
        <SelectField label="Cost" value={cost} options={COST_OPTIONS} onChange={setCost} />
        <p className="muted small">
          Lower and further left is better.
          {rows.some(({ isUnconverged }) => isUnconverged) && " Methods that did not converge are omitted."}
        </p>
      </div>
    </Plot>
  );
}

function LearningCurves<Row extends ComparisonRow>({ task, rows }: Props<Row>) {
  const others = rows.filter(({ id, training }) => training && id !== LIGHTBENCH_ID);
  const [highlightedId, setHighlightedId] = useState(findBestBaseline(task, others).id);
  const draw = useCallback(
    (palette: Palette) => {
      const curves = rows.flatMap((row) => {
        const curve = row.training?.curve;
        if (!curve) return [];
        return {
          row,
          x: curve.map(({ seconds }) => seconds / 60),
          errors: curve.map(({ error }) => task.curve.scale * error),
        };
      });
      const x = { ...createTitledAxis("Training time (minutes)"), rangemode: "tozero" } as const;
      return createCurvesFigure(curves, highlightedId, { x, error: task.curve.axis }, palette);
    },
    [task, rows, highlightedId],
  );
  return (
    <Plot title="Learning curves" draw={draw} height={HEIGHT_PX}>
      <div className="row controls">
        <SelectField
          label="Highlight a network"
          value={highlightedId}
          options={getNamesById(others)}
          onChange={setHighlightedId}
        />
        <p className="muted small">A curve that still decreases at the end would improve with longer training.</p>
      </div>
    </Plot>
  );
}

function createTrainingColumn(
  heading: string,
  selectValue: (training: TrainingRecord) => number,
  format = (value: number) => formatNumber(value, 3),
): Column<ComparisonRow> {
  return { heading, getValue: ({ training }) => selectValue(training!), format };
}

export function CostAndTraining<Row extends ComparisonRow>({ task, rows, machine }: Props<Row> & { machine: string }) {
  const groups = [
    {
      heading: "Training",
      columns: [
        createTrainingColumn("Minutes", ({ seconds }) => seconds / 60),
        createTrainingColumn("Examples seen", ({ examples }) => examples, formatSiCount),
        createTrainingColumn("Rates tried", ({ search }) => search.length),
        createTrainingColumn("Learning rate", ({ learningRate }) => learningRate),
      ],
    },
    {
      heading: task.curve.axis,
      columns: [
        createTrainingColumn("Halfway", ({ curve }) => task.curve.scale * curve[(curve.length - 1) >> 1].error),
        createTrainingColumn("At the end", ({ curve }) => task.curve.scale * curve.at(-1)!.error),
      ],
    },
  ];
  return (
    <>
      <div className="halves">
        <CostPlot task={task} rows={rows} />
        <LearningCurves task={task} rows={rows} />
      </div>
      <details className="panel">
        <summary>How each network was trained</summary>
        <MethodTable label="Training" rows={rows.filter(({ training }) => training)} groups={groups} />
        <p className="muted small">Trained on: {machine}.</p>
      </details>
    </>
  );
}
