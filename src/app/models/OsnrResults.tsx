import { useMemo, useState } from "react";
import type { Comparison, OsnrCondition, OsnrRow } from "../../core/comparison.ts";
import { formatHeading } from "../../core/formatting.ts";
import { SelectField } from "../ui/SelectField.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Plot, type Palette } from "../ui/Plot.tsx";
import { createTitledAxis } from "../../figures/figure.ts";
import { CostAndTraining } from "./CostAndTraining.tsx";
import { createCurvesFigure, createKernelsFigure } from "./figures.ts";
import { Headlines } from "./Headlines.tsx";
import { findBestBaseline, getNamesById, OSNR_TASK, LIGHTBENCH_ID } from "./tasks.ts";
import { ExtraInformation, MarkNotes } from "./MethodNotes.tsx";
import { COST_GROUP, MethodTable, createPublishedGroup, type Column } from "./MethodTable.tsx";
import { formatDb } from "./numbers.ts";

const CONDITIONS: { condition: OsnrCondition; name: string; axis: "linear" | "category" }[] = [
  { condition: "osnrDb", name: "OSNR", axis: "linear" },
  { condition: "cdPsNm", name: "dispersion", axis: "linear" },
  { condition: "baudGBd", name: "baud rate", axis: "category" },
  { condition: "format", name: "format", axis: "category" },
];

function createErrorColumn(heading: string, getValue: Column<OsnrRow>["getValue"]): Column<OsnrRow> {
  return { heading, getValue, format: formatDb, selectBest: Math.min };
}

const OVERVIEW = [
  {
    heading: "Simulated",
    columns: [
      createErrorColumn("Complete capture", ({ maeDb }) => maeDb),
      createErrorColumn("RMS error", ({ rmseDb }) => rmseDb),
      createErrorColumn("One window", ({ windowMaeDb }) => windowMaeDb),
      createErrorColumn("Unseen benches", ({ unseenMaeDb }) => unseenMaeDb),
    ],
  },
  createPublishedGroup(formatDb),
  COST_GROUP,
];

function Overview({ osnr, machines }: Comparison) {
  return (
    <Panel title="Mean absolute error of the OSNR, in dB">
      <MethodTable label="OSNR methods" rows={osnr} groups={OVERVIEW} hasSizes />
      <dl className="notes">
        <dt>Complete capture</dt>
        <dd>4 x 16,384 samples from the bench that was trained on. A windowed method averages its windows.</dd>
        <dt>One window</dt>
        <dd>4 x 1,024 samples, the input of the paper’s network.</dd>
        <dt>Unseen benches</dt>
        <dd>Complete captures, each from another receiver.</dd>
        <MarkNotes rows={osnr} />
        <dt>Cost</dt>
        <dd>For one complete capture. Timed on: {machines.timing}.</dd>
      </dl>
    </Panel>
  );
}

function Conditions({ osnr }: Comparison) {
  const [highlightedId, setHighlightedId] = useState(findBestBaseline(OSNR_TASK, osnr).id);
  const drawFunctions = useMemo(
    () =>
      CONDITIONS.map(({ condition, axis }) => (palette: Palette) => {
        const curves = osnr.map((row) => {
          const points = row.against[condition];
          return { row, x: points.map(({ at: value }) => value), errors: points.map(({ maeDb }) => maeDb) };
        });
        const x = { ...createTitledAxis(formatHeading(condition)), type: axis };
        return createCurvesFigure(curves, highlightedId, { x, error: OSNR_TASK.errorAxis }, palette);
      }),
    [osnr, highlightedId],
  );
  const createConditionGroup = (condition: OsnrCondition) => ({
    heading: formatHeading(condition),
    columns: osnr[0].against[condition].map(({ at: value }, i) =>
      createErrorColumn(value.toLocaleString("en"), ({ against }) => against[condition][i].maeDb),
    ),
  });
  const others = osnr.filter(({ id }) => id !== LIGHTBENCH_ID);
  return (
    <>
      <div className="row controls part">
        <h3>Error by condition</h3>
        <SelectField
          label="Highlight a method"
          value={highlightedId}
          options={getNamesById(others)}
          onChange={setHighlightedId}
        />
      </div>
      <div className="halves">
        {CONDITIONS.map(({ name }, i) => (
          <Plot key={name} title={`Error against ${name}`} draw={drawFunctions[i]} height={280} />
        ))}
      </div>
      <details className="panel">
        <summary>These errors as a table</summary>
        <MethodTable
          label="Error by condition"
          rows={osnr}
          groups={CONDITIONS.map(({ condition }) => createConditionGroup(condition))}
        />
      </details>
    </>
  );
}

function Kernels({ firstLayer, osnr }: Comparison) {
  const drawFunctions = useMemo(() => {
    const edgesGHz = osnr[0].against.baudGBd.map(({ at: baudGBd }) => Number(baudGBd) / 2);
    return firstLayer.branches.map(
      ({ gainsDb }) =>
        (palette: Palette) =>
          createKernelsFigure(firstLayer, gainsDb, edgesGHz, palette),
    );
  }, [firstLayer, osnr]);
  return (
    <>
      <div className="row controls part">
        <h3>OptInception’s first layer</h3>
        <p className="muted small">
          The frequency response of each kernel of the shipped model, over its four inputs and relative to its peak. The
          vertical lines are the band edges of the signals that it was trained on.
        </p>
      </div>
      <div className="grid thirds">
        {firstLayer.branches.map(({ taps }, i) => (
          <Plot key={taps} title={`Kernels of ${taps} taps`} draw={drawFunctions[i]} />
        ))}
      </div>
    </>
  );
}

export function OsnrResults({ comparison }: { comparison: Comparison }) {
  return (
    <>
      <Headlines task={OSNR_TASK} rows={comparison.osnr} />
      <Overview {...comparison} />
      <ExtraInformation rows={comparison.osnr} />
      <CostAndTraining task={OSNR_TASK} rows={comparison.osnr} machine={comparison.machines.training} />
      <Conditions {...comparison} />
      <Kernels {...comparison} />
    </>
  );
}
